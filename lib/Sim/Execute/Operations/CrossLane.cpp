// The operations that move values between lanes, as AMD's instruction set
// manuals define them.

#include "Execute/Wave.h"
#include "Operations.h"

namespace wavelift::sim {

/// Sets each active lane of the result to Value(Lane).
template <class Fn> static void produce(Wave &W, const Op &O, const Fn &Value) {
  uint64_t *Row = W.out(O.Out[0]);
  W.forEachActive([&](unsigned Lane) { Row[Lane] = Value(Lane); });
}

/// A read through the data-share unit, where an inactive lane gives zero.
static uint64_t pull(const Wave &W, const uint64_t *Row, unsigned Source) {
  return W.isActive(Source) ? Row[Source] : 0;
}

void ops::ballot(Wave &W, const Op &O) {
  W.broadcast(O.Out[0], W.lanesWhere(O.In[0]) & O.ResultMask);
}

void ops::readFirstLane(Wave &W, const Op &O) {
  W.broadcast(O.Out[0], W.uniform(O.In[0]));
}

void ops::readLane(Wave &W, const Op &O) {
  W.broadcast(O.Out[0], pull(W, W.in(O.In[0]), W.uniform(O.In[1]) % W.Size));
}

void ops::writeLane(Wave &W, const Op &O) {
  produce(W, O, [&](unsigned Lane) {
    bool Chosen = Lane == W.uniform(O.In[1]) % W.Size;
    return Chosen ? W.uniform(O.In[0]) : W.in(O.In[2])[Lane];
  });
}

void ops::pullPermute(Wave &W, const Op &O) {
  const uint64_t *Addresses = W.in(O.In[0]), *Values = W.in(O.In[1]);
  unsigned Last = W.Size - 1;
  produce(W, O, [&](unsigned Lane) {
    return pull(W, Values, Addresses[Lane] / 4 & Last);
  });
}

void ops::pushPermute(Wave &W, const Op &O) {
  uint64_t Received[MaxLanes] = {};
  W.forEachActive([&](unsigned Lane) {
    Received[W.in(O.In[0])[Lane] / 4 % W.Size] = W.in(O.In[1])[Lane];
  });
  W.copyActive(W.out(O.Out[0]), Received);
}

static unsigned permuteQuad(unsigned Lane, unsigned Pattern) {
  return (Lane & ~3U) | (Pattern >> 2 * (Lane & 3) & 3);
}

void ops::swizzle(Wave &W, const Op &O) {
  constexpr unsigned QuadMode = 0x8000, RotateMode = 0xc000, FftMode = 0xe000;
  unsigned Pattern = W.uniform(O.In[1]);
  if (Pattern >= FftMode)
    return unsupported(W, O);
  unsigned Low = Pattern & 31, Middle = Pattern >> 5 & 31;
  auto SourceOf = [&](unsigned Lane) {
    if (Pattern >= RotateMode) {
      unsigned Rotated = Pattern & 0x400 ? Lane - Middle : Lane + Middle;
      return (Lane & (32 | Low)) | (Rotated & 31 & ~Low);
    }
    if (Pattern >= QuadMode)
      return permuteQuad(Lane, Pattern);
    return ((Lane & (32 | Low)) | Middle) ^ (Pattern >> 10 & 31);
  };
  produce(W, O, [&](unsigned Lane) {
    return pull(W, W.in(O.In[0]), SourceOf(Lane));
  });
}

/// The lane that a DPP control reads, which may lie outside the wavefront.
static unsigned dppSource(unsigned Lane, unsigned Control) {
  constexpr unsigned None = MaxLanes;
  unsigned Row = Lane & ~15U, Column = Lane & 15, Amount = Control & 15;
  if (Control <= 0xff)
    return permuteQuad(Lane, Control);
  switch (Control & ~15U) {
  case 0x100: // row_shl
    return Column + Amount < 16 ? Lane + Amount : None;
  case 0x110: // row_shr
    return Column >= Amount ? Lane - Amount : None;
  case 0x120: // row_ror
    return Row | ((Column - Amount) & 15);
  case 0x150: // row_share
    return Row | Amount;
  case 0x160: // row_xmask
    return Lane ^ Amount;
  default:
    break;
  }
  switch (Control) {
  case 0x130: // wave_shl
    return Lane + 1;
  case 0x134: // wave_rol
    return (Lane + 1) % MaxLanes;
  case 0x138: // wave_shr
    return Lane - 1;
  case 0x13c: // wave_ror
    return (Lane - 1) % MaxLanes;
  case 0x140: // row_mirror
    return Lane ^ 15;
  case 0x141: // row_half_mirror
    return Lane ^ 7;
  case 0x142: // row_bcast:15
    return Row - 1;
  case 0x143: // row_bcast:31
    return Lane >= 32 ? 31 : None;
  default:
    return None;
  }
}

void ops::updateDpp(Wave &W, const Op &O) {
  const uint64_t *Old = W.in(O.In[0]), *Values = W.in(O.In[1]);
  unsigned Control = W.uniform(O.In[2]);
  uint64_t Rows = W.uniform(O.In[3]), Banks = W.uniform(O.In[4]);
  bool ZeroIfMissing = W.uniform(O.In[5]);
  produce(W, O, [&](unsigned Lane) -> uint64_t {
    if (!(Rows >> Lane / 16 & Banks >> Lane / 4 % 4 & 1))
      return Old[Lane];
    unsigned Source = dppSource(Lane, Control);
    if (Source < W.Size && W.isActive(Source))
      return Values[Source];
    return ZeroIfMissing ? 0 : Old[Lane];
  });
}

void ops::moveDpp8(Wave &W, const Op &O) {
  uint64_t Pattern = W.uniform(O.In[1]);
  produce(W, O, [&](unsigned Lane) {
    return pull(W, W.in(O.In[0]), (Lane & ~7U) | (Pattern >> Lane % 8 * 3 & 7));
  });
}

static void permuteRows(Wave &W, const Op &O, unsigned RowFlip) {
  uint64_t Pattern = W.uniform(O.In[2]) | W.uniform(O.In[3]) << 32;
  bool ZeroIfMissing = W.uniform(O.In[4]) || W.uniform(O.In[5]);
  produce(W, O, [&](unsigned Lane) {
    unsigned Source =
        ((Lane & ~15U) ^ RowFlip) | (Pattern >> Lane % 16 * 4 & 15);
    return W.isActive(Source) || ZeroIfMissing ? pull(W, W.in(O.In[1]), Source)
                                               : W.in(O.In[0])[Lane];
  });
}

void ops::permuteInRow(Wave &W, const Op &O) { permuteRows(W, O, 0); }

void ops::permuteAcrossRows(Wave &W, const Op &O) { permuteRows(W, O, 16); }

} // namespace wavelift::sim
