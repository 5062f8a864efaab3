packages:
  - packages/*
  - apps/*
  - tools

# Puts the programs of tools/package.json in the root's node_modules/.bin.
publicHoistPattern:
  - "@arethetypeswrong/cli"
  - "@biomejs/biome"
  - publint
  - turbo
