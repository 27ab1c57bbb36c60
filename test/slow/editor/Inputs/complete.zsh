# Types a line and a tab into a new zsh, and waits for the completed word.
#   usage: complete.zsh FUNCTIONS LINE WORD
zmodload zsh/zpty
zpty shell TERM=dumb zsh -fi
zpty -w shell "fpath=($1 \$fpath); autoload -U compinit; compinit -uD; wavelift() { print -r -- \"<\$*>\" }"
zpty -w shell "$2"$'\t'
zpty -r shell output "*<*$3>*"
