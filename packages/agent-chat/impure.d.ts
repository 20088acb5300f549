// Not a module, so that importing one of the packages that tsconfig.json maps here is a compile error.
type NotForAPurePackage = never;
