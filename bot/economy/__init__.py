"""Mining, building and producing."""
