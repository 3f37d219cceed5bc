package terraform

import (
	"path"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// functions are those of https://terragrunt.gruntwork.io/docs/reference/hcl/functions/ that need only the repository's files.
func (f terragruntFile) functions() map[string]function.Function {
	functions := hclFunctions()
	for name, call := range map[string]func(args []string) cty.Value{
		"find_in_parent_folders":      f.findInParentFolders,
		"read_terragrunt_config":      f.readConfig,
		"dirname":                     func(args []string) cty.Value { return cty.StringVal(path.Dir(args[0])) },
		"basename":                    func(args []string) cty.Value { return cty.StringVal(path.Base(args[0])) },
		"get_env":                     func(args []string) cty.Value { return optionalArgument(args, 1) },
		"get_repo_root":               func([]string) cty.Value { return cty.StringVal(terragruntRoot) },
		"get_terragrunt_dir":          func([]string) cty.Value { return cty.StringVal(f.unit) },
		"get_original_terragrunt_dir": func([]string) cty.Value { return cty.StringVal(f.unit) },
		"get_parent_terragrunt_dir":   func([]string) cty.Value { return cty.StringVal(f.parentDir()) },
		"get_path_to_repo_root":       func([]string) cty.Value { return relativePath(f.unit, terragruntRoot) },
		"path_relative_to_include":    func([]string) cty.Value { return relativePath(f.parentDir(), f.unit) },
		"path_relative_from_include":  func([]string) cty.Value { return relativePath(f.unit, f.parentDir()) },
	} {
		functions[name] = stringsFunction(call)
	}
	return functions
}

func (f terragruntFile) findInParentFolders(args []string) cty.Value {
	name := append(args, "terragrunt.hcl")[0]
	for dir := path.Dir(f.unit); len(dir) >= len(terragruntRoot); dir = path.Dir(dir) {
		if _, ok := f.read(path.Join(dir, name)); ok {
			return cty.StringVal(path.Join(dir, name))
		}
	}
	return optionalArgument(args, 1)
}

func (f terragruntFile) readConfig(args []string) cty.Value {
	other, ok := f.open(args[0])
	if !ok {
		return cty.DynamicVal
	}
	other.unit = other.dir
	return other.exposed()
}

// parentDir is the folder of the included file: this one's own when a unit includes it.
func (f terragruntFile) parentDir() string {
	if f.dir == f.unit {
		for _, include := range f.includes() {
			if parent, ok := f.included(hclAttribute(include.Body, "path")); ok {
				return parent.dir
			}
		}
	}
	return f.dir
}

func optionalArgument(args []string, i int) cty.Value {
	if i < len(args) {
		return cty.StringVal(args[i])
	}
	return cty.DynamicVal
}

func relativePath(from, to string) cty.Value {
	relative, _ := filepath.Rel(from, to)
	return cty.StringVal(filepath.ToSlash(relative))
}
