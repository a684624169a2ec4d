"""The rules of `check`, one file for each rule or small family."""
