// Adds the lanes of one access to a footprint. Neighbours that make the same
// use go in as one piece.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_FOOTPRINTRUN_H
#define WAVELIFT_LIB_SIM_EXECUTE_FOOTPRINTRUN_H

#include "wavelift/Sim/Footprint.h"

namespace wavelift::sim {

class FootprintRun {
public:
  FootprintRun(Footprint &Into, const Op &Site, uint64_t Size)
      : Into(Into), Site(Site), Size(Size) {}
  ~FootprintRun() { flush(); }

  void add(uint64_t Address, Touch Next) {
    if (Next != How || Address < Start || Address > End) {
      flush();
      Start = End = Address;
      How = Next;
    }
    End = std::max(End, Address + Size);
  }

private:
  void flush() {
    if (End != Start)
      Into.add(Start, End - Start, How, &Site);
  }

  Footprint &Into;
  const Op &Site;
  const uint64_t Size;
  uint64_t Start = 0, End = 0;
  Touch How = Touch::Keep;
};

} // namespace wavelift::sim

#endif
