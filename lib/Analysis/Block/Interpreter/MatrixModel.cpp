#include "Interpreter.h"
#include "wavelift/Analysis/Fragments.h"

using namespace llvm;

namespace wavelift::lockstep {

MatrixModel::MatrixModel(Interpreter &All)
    : Run(All.Run), Flow(All.Flow), Store(All.Store), Evaluator(All.Evaluator) {
}

/// The pointers of the first \p Lanes lanes of each warp count.
void MatrixModel::touchAsWarp(const Node &At, const Value &Pointer,
                              unsigned Size, unsigned Lanes, bool Writes) {
  Value All = Flow.now().Active;
  Run.Races.syncGroups(32, All, Flow.now().Open);
  if (Lanes < 32)
    Flow.now().Active = Run.perThread([&](unsigned Lane) {
      return Lane % 32 < Lanes ? (*All)[Lane] : Term{};
    });
  Store.touch(At, Pointer, Size, Writes ? Access::Write : Access::Read);
  Flow.now().Active = All;
  Run.Races.syncGroups(32, All, Flow.now().Open);
}

void MatrixModel::touchRows(const Node &At, const Value &Row, unsigned Matrices,
                            bool Writes) {
  touchAsWarp(At, Row, 16, std::min(8 * Matrices, 32U), Writes);
}

/// Each lane stands for an equal part of one of the tile's lines.
void MatrixModel::touchTile(const Node &Call, ArrayRef<Value> Operands,
                            bool Writes) {
  const Node &Pointer = *Call[Writes ? 1 : 2];
  Fragment Tile = *fragmentOf(Call[Writes ? 2 : 1]->Of);
  int64_t Lines = Tile.rows(), Length = Tile.columns();
  if (Operands[4]->constant().value_or(0) != 0)
    std::swap(Lines, Length);
  int64_t Part = Lines * Length / 32;
  Value Line = Run.perThread([&](unsigned I) { return Term{0, I % Lines}; });
  Value Along =
      Run.perThread([&](unsigned I) { return Term{0, I % 32 / Lines * Part}; });
  uint64_t Size = sizeOf(Pointer.Of->Element);
  touchAsWarp(Call,
              advance(Operands[Writes ? 1 : 2],
                      apply(Operator::Add,
                            apply(Operator::Mul, Line, Operands[3]), Along),
                      Size),
              Part * Size, 32, Writes);
}

std::optional<Value> MatrixModel::call(const Node &Call,
                                       ArrayRef<Value> Operands) {
  if (Call.Name == "wavelift::ptx::ldmatrix" && Operands.size() == 2) {
    touchRows(Call, Operands[1], Call.Of->Size / 4, /*Writes=*/false);
    return withOrigins(Run.anything(), FromMemory);
  }
  if (Call.Name == "wavelift::ptx::stmatrix" && Operands.size() == 3) {
    touchRows(Call, Operands[1], Call[2]->Of->Size / 4, /*Writes=*/true);
    return known(0);
  }
  if (!Call.Name.starts_with("nvcuda::wmma::") || Operands.size() < 3)
    return std::nullopt;
  bool Stores = baseName(Call.Name) == "store_matrix_sync";
  if (!fragmentOf(Call[Stores ? 2 : 1]->Of))
    return std::nullopt;
  if (Stores || baseName(Call.Name) == "load_matrix_sync")
    touchTile(Call, Operands, Stores);
  if (!Stores)
    Store.store(*Call[1], Evaluator.addressOf(*Call[1]), Call[1]->Of,
                withOrigins(Run.anything(), FromMemory));
  return known(0);
}

} // namespace wavelift::lockstep
