// What the simulator says about a fault in a kernel or on the host.

#ifndef WAVELIFT_SIM_REPORT_H
#define WAVELIFT_SIM_REPORT_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavelift::sim {

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint64_t count() const { return uint64_t(X) * Y * Z; }
  /// The coordinates of the Index-th element of a grid or block of this shape.
  Dim3 locate(uint64_t Index) const {
    return {uint32_t(Index % X), uint32_t(Index / X % Y),
            uint32_t(Index / X / Y)};
  }
};

std::string toString(Dim3 Value);

struct Remark {
  /// "FILE:LINE:COLUMN", or empty for code without line tables.
  std::string Place;
  std::string Text;
};

struct Report {
  /// The kind of fault, such as "shared-race".
  std::string Kind;
  Remark Main;
  std::vector<Remark> Notes;
  /// Empty for a fault on the host.
  std::string Kernel;
  std::string Arch;
  Dim3 Block;
  Dim3 Thread;
  /// Whether the kernel could not go on.
  bool Fatal = false;
  /// An address in the allocation that it concerns, if a note is to say where
  /// that was made.
  uint64_t Subject = 0;
};

/// Whether a source file is one of ROCm's, the C++ library's or the support
/// headers, whose lines mean little to the user.
bool isLibraryFile(std::string_view Name);
/// A Remark's place, relative to the current folder if the file lies below it
/// and there is no journal.
std::string placeAt(std::string_view File, unsigned Line, unsigned Column);

/// The report in Clang's form, with a line end.
std::string render(const Report &Fault);

} // namespace wavelift::sim

#endif
