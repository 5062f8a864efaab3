export type { Overrides, ReadyMade } from "@warmline/sections"
export {
  type CurrentDateOptions,
  currentDate,
  type DirectoryListingOptions,
  directoryListing,
  environment,
  type FileEntry,
  type FileList,
  type GitStatusOptions,
  gitStatus,
  isSecretPath,
  type ListFilesOptions,
  listFiles,
  maskSecrets,
  type ProjectInstructionsOptions,
  projectInstructions,
  runGit,
} from "@warmline/sections"
