package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// NuGetPackage is a .NET package.
const NuGetPackage Type = "nuget_package"

func nuget() *Ecosystem {
	return &Ecosystem{
		Type: NuGetPackage, OSV: "NuGet", PURL: "nuget", Versions: version.NuGet(), Canonical: strings.ToLower, CanName: IsPlainName,
		Installers: []string{"dotnet restore", "nuget restore"},
		Link: LinkRules{
			Manifests:   []string{"*.csproj", "*.fsproj", "*.vbproj", "*.vcxproj", "*.sqlproj", "*.wixproj", "*.wapproj", "*.sfproj", "*.msbuildproj", "*.proj"},
			TakesLowest: true,
		},
	}
}
