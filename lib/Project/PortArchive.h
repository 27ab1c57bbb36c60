// Stores a port, and what it was made from, in the cache.

#ifndef WAVELIFT_LIB_PROJECT_PORTARCHIVE_H
#define WAVELIFT_LIB_PROJECT_PORTARCHIVE_H

#include "BuildFlags.h"
#include "Walk.h"
#include "wavelift/Core/Archive.h"

namespace wavelift {

/// What a run read, other than the list of files.
struct Inputs {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  /// A placeholder's is empty.
  Pairs Hashes;
  Pairs Inspected;
  Pairs Probes;
  std::vector<std::string> Consulted;
};

template <typename Stream>
struct PortArchive : Archive<PortArchive<Stream>, Stream> {
  /// If there are \p Ids, a range's file becomes the entry at its number.
  explicit PortArchive(Stream &Bytes, llvm::ArrayRef<FileId> Ids = {})
      : Archive<PortArchive, Stream>(Bytes), Ids(Ids) {}

  using Archive<PortArchive, Stream>::one;
  WAVELIFT_FIELDS(Edit, Where, Text)
  WAVELIFT_FIELDS(HeaderNeed, Header, Before)
  WAVELIFT_FIELDS(Alias, Of, From, To, Support)
  WAVELIFT_FIELDS(Fix, Title, Edits, Needs, Aliases, Files, Applies, Both)
  WAVELIFT_FIELDS(Note, Where, Message)
  WAVELIFT_FIELDS(Finding, Rule, Severity, Where, Message, Notes, Remedy)
  WAVELIFT_FIELDS(TreeEntry, Is, Path, Source, IsRenamed, LeadsToRenamed)
  WAVELIFT_FIELDS(KernelWidth, Is, Name, Where, Reason, Cause, IsChanged)
  WAVELIFT_FIELDS(Changes, Edits, Files)
  WAVELIFT_FIELDS(LoneFix, Edits, Files)
  WAVELIFT_FIELDS(SourceFlags, Flags, HasDeviceCode)
  WAVELIFT_FIELDS(Inputs, Hashes, Inspected, Probes, Consulted)
  WAVELIFT_FIELDS(FoundEntry, Is, Path, IsExcluded, IsNamed)
  WAVELIFT_FIELDS(Omission, Path, Severity, Message)

  void one(Range &Where) {
    (*this)(Where.File, Where.Begin, Where.End);
    if (Where.File < Ids.size())
      Where.File = Ids[Where.File];
  }
  /// Many fixes bring the same few files, so each is stored once.
  void one(GeneratedFile &File) {
    size_t Number = llvm::find(Known, File) - Known.begin();
    one(Number);
    if (Number < Known.size()) {
      File = Known[Number];
      return;
    }
    (*this)(File.Path, File.Text);
    Known.push_back(File);
  }
  void one(Port &Result) {
    auto &[Sources, Root, Scope, Unreadable, Tree, Findings, Applied, Kernels,
           Libraries, Alone, LoneFiles] = Result;
    (*this)(Root, Scope, Unreadable, Tree, Findings, Applied, Kernels,
            Libraries, Alone, LoneFiles);
  }

  llvm::ArrayRef<FileId> Ids;
  std::vector<GeneratedFile> Known;
};

/// Stands for the tool, and for the options that bear on the rules.
uint64_t hashOfChoices(ProjectOptions Options);

} // namespace wavelift

#endif
