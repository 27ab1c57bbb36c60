wavelift_library(Lsp USES Project Output)
