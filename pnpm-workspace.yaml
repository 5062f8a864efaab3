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

# No dependency may run a build script or provide skills.
permissions:
  ai:
    skills: false
  protobufjs:
    build: false
  workerd:
    build: false
