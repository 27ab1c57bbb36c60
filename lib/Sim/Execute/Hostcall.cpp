#include "Hostcall.h"
#include "Code.h"

using namespace llvm;

namespace wavelift::sim {

/// More than a block has wavefronts, since packet zero stands for none.
static constexpr uint64_t PacketCount = 64;
enum Service : uint32_t { PrintfService = 2, MemoryService = 3 };

struct Mailbox::Layout {
  struct Header {
    uint64_t Next;
    LaneMask Lanes;
    uint32_t Service;
    uint32_t Pending;
  };
  using Payload = uint64_t[MaxLanes][8];

  // The part that the device library knows. The stacks hold packet numbers,
  // with a tag above IndexMask.
  uint64_t HeaderTable;
  uint64_t PayloadTable;
  uint64_t Doorbell;
  uint64_t FreeStack;
  uint64_t ReadyStack;
  uint64_t IndexMask;

  uint64_t Signal[8];
  Header Headers[PacketCount];
  Payload Payloads[PacketCount];
};

Mailbox::Mailbox(DeviceMemory &Memory)
    : Memory(Memory), Shared(std::make_unique<Layout>()) {
  Shared->HeaderTable = MailboxAddress + offsetof(Layout, Headers);
  Shared->PayloadTable = MailboxAddress + offsetof(Layout, Payloads);
  Shared->Doorbell = MailboxAddress + offsetof(Layout, Signal);
  Shared->IndexMask = PacketCount - 1;
  for (uint64_t Packet = 1; Packet < PacketCount; ++Packet)
    Shared->Headers[Packet].Next = std::exchange(Shared->FreeStack, Packet);
}

Mailbox::~Mailbox() = default;

MutableArrayRef<char> Mailbox::bytes() {
  return {reinterpret_cast<char *>(Shared.get()), sizeof(Layout)};
}

/// The first word has a begin flag, an end flag, the number of words that
/// follow in bits 5 to 7, and above them the message's number.
void Mailbox::continueMessage(uint64_t *Words, std::vector<Printed> &Output) {
  constexpr uint64_t Begins = 1, Ends = 2;
  uint64_t Descriptor = Words[0];
  if (Descriptor & Begins)
    Descriptor = (Descriptor & 0xff & ~Begins) | NextMessage++ << 8;
  std::vector<uint64_t> &Message = Messages[Descriptor >> 8];
  append_range(Message, ArrayRef(Words + 1, Descriptor >> 5 & 7));
  Words[0] = Descriptor;
  if (!(Descriptor & Ends) || Message.empty())
    return;
  Output.push_back({formatMessage(ArrayRef(Message).drop_front()),
                    /*ToErrors=*/(Message.front() & 1) != 0});
  Words[0] = Output.back().Text.size();
  Messages.erase(Descriptor >> 8);
}

/// Frees the address in the first word, or allocates the size in the second.
void Mailbox::exchangeMemory(uint64_t *Words) {
  // The allocator finds a slab's header by rounding an address down to this.
  constexpr uint64_t SlabAlignment = 2 << 20;
  if (Words[0]) {
    if (std::optional<Allocation> Found = Memory.find(Words[0]))
      Memory.release(Found->Address);
    return;
  }
  char *Bytes = Memory.allocate(Words[1] + SlabAlignment, MemoryKind::Internal);
  Words[0] = alignTo(reinterpret_cast<uint64_t>(Bytes), SlabAlignment);
}

Expected<bool> Mailbox::serve(std::vector<Printed> &Output) {
  uint64_t Packet = std::exchange(Shared->ReadyStack, 0);
  bool Any = Packet != 0;
  while (Packet) {
    Layout::Header &Header = Shared->Headers[Packet % PacketCount];
    for (LaneMask Rest = Header.Lanes; Rest; Rest &= Rest - 1) {
      uint64_t *Words =
          Shared->Payloads[Packet % PacketCount][countr_zero(Rest)];
      if (Header.Service == PrintfService)
        continueMessage(Words, Output);
      else if (Header.Service == MemoryService)
        exchangeMemory(Words);
      else
        return createStringError("hostcall service " + Twine(Header.Service));
    }
    Header.Pending = 0;
    Packet = Header.Next;
  }
  return Any;
}

} // namespace wavelift::sim
