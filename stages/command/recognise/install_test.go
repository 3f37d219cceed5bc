package recognise_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/blastradius/blastradius/stages/command/recognise"
)

// installForms has a command, and after " => " its installs: the folder, "~" if incidental, and the packages or "all".
const installForms = `
npm i -D @types/node@^20 -w app left-pad => packages/app: @types/node ^20, left-pad
npm --cache /tmp/c --tag beta isntall x@1 => .: x 1
npm --global true install x@1 => .: x 1
npm install --prefix=sub => sub: all
npm --prefix sub ci => sub: all
npm install -ws => .: all; packages/app: all
npm install ./sub ../pack.tgz acme/fork https://x.example/a.tgz => sub: all
npm install x@$VERSION "$OTHER" => .: x
npm exec --package=x@1 -- bin y => .~: x 1
npm x x@1 => .~: x 1
npm create vite@5 app => .~: create-vite 5
npm init @scope/app => .~: @scope/create-app
npm init -y =>
bun init app =>
npm run setup => .~: x 1
npm run install-things =>
npm view x =>
mvn -B -P prod -DskipTests clean install => .: all
mvn -f sub/pom.xml verify => sub: all
mvn dependency:get -Dartifact=org.acme:tool:1.2:jar => .~: org.acme:tool 1.2
mvn dependency:get -D groupId=org.acme -DartifactId=tool -Dversion=1.2 => .~: org.acme:tool 1.2
mvn clean =>
mvn --version =>
gradle -p sub :app:build => sub: all
gradle --stop =>
dotnet add sub/app.csproj package Serilog -v 2.1.0 => sub: Serilog 2.1.0
dotnet package add Serilog@2.1.0 => .: Serilog 2.1.0
dotnet tool install -g dotnet-ef --version 7.0.0 => .~: dotnet-ef 7.0.0
dotnet build -c Release => .: all
dotnet test sub/app.csproj => sub: all
dotnet run --project sub -- a => sub: all
dotnet build --no-restore =>
bundle _2.4.0_ add rack => .: rack
nuget install jQuery -Version 1.11.0 => .~: jQuery 1.11.0
gem install rack:2.2.3 local.gem => .~: rack 2.2.3
bundle add rack --version '~> 2.2' => .: rack ~> 2.2
bundle --gemfile sub/Gemfile => sub: all
bundle exec rspec =>
composer -d sub require --dev acme/a:^1.0 acme/b 2.0 php:8 => sub: acme/a ^1.0, acme/b 2.0
composer global require acme/tool => .~: acme/tool
flutter pub add dev:test:^1.0.0 http => .: test ^1.0.0, http
dart pub global activate webdev 2.0.0 => .~: webdev 2.0.0
mix archive.install hex phx_new 1.7.0 => .~: phx_new 1.7.0
mix do deps.get, compile => .: all
swift package add-dependency https://github.com/acme/a.git --exact 1.0.0 => .: github.com/acme/a 1.0.0
echo npm install x =>
npx -y cowsay@1.5.0 hello world => .~: cowsay 1.5.0
npx -p x@1 -p y@2 bin => .~: x 1, y 2
npx --registry https://r.example x@1 => .~: x 1
npx --no-install x =>
npx pnpm@9 add x@1 => .~: pnpm 9; .: x 1
corepack pnpm@9 add x@1 => .: x 1
pnpx x@1 => .~: x 1
bunx --bun x@1 => .~: x 1
pnpm add -w x@1 => .: x 1
pnpm -w add x@1 => .: x 1
pnpm -C sub install => sub: all
pnpm --package=x@1 dlx bin => .~: x 1
pnpm recursive add x@1 => packages/app: x 1
pnpm exec x =>
CI=1 sudo pnpm --filter app add cache@npm:lru@7 => packages/app: lru 7
yarn => .: all
yarn --frozen-lockfile --cwd sub => sub: all
yarn --version =>
yarn workspace app add -D x@1 => packages/app: x 1
yarn workspaces foreach -A add x@1 => packages/app: x 1
yarn workspaces focus app => .: all; packages/app: all
yarn global add serve@14 => .: serve 14
yarn dlx -p x@1 bin => .~: x 1
bun a -d x@1 => .: x 1
bun x x@1 => .~: x 1
deno run -A npm:x@1 => .~: x 1
deno add npm:x@1 => .: x 1
sudo -u ci env A=1 timeout 60 sh -c 'cd sub && npm i x@1' => sub: x 1
cd "$ANYWHERE" && npm i x@1 => .: x 1
test -e nothing && npm i x@1 => .: x 1
echo x@1 | xargs npm i => .: x 1
mise exec -- npm i x@1 => .: x 1
bash setup.sh => .~: y 2
./setup.sh => .~: y 2
make deps => .~: z ==3
python3 -m pip install 'Flask_Login[x]>=0.6' . => .: flask-login >=0.6; .: all
python -I -m pip --proxy p --cache-dir c install x==1 => .: x ==1
.venv/bin/pip3.12 install -qr sub/deps.txt => sub: deps.txt
pip install -e 'sub[dev]' -e './sub[dev]' => sub: all
pip install a.whl 'x @ https://x.example/x.zip' git+https://x.example/x =>
pip download -d out x==1 => .: x ==1
pip show x =>
pipx install x==1 => .: x ==1
pipx run --spec x==1 bin y => .~: x ==1
pipx inject env x==1 => .: x ==1
uv pip install --index-url http://i.example a => .: a
uv --project sub add x==1 => sub: x ==1
uv --directory sub sync => sub: all
uv pip sync requirements.txt => .: requirements.txt
uv run --with 'x[a,b]>=1,<2,y==2' pytest --with z => .~: x >=1,<2, y ==2; .: all
uv run --no-sync pip install x==1 => .: x ==1
uv tool install x@1 => .: x 1
uv tool run --from x==1 bin => .~: x ==1
uvx -p 3.12 'x[cli]@1' arg => .~: x 1
poetry -C sub add httpx@^0.27 => sub: httpx ^0.27
poetry install --with dev => .: all
poetry run pip install x==1 => .: x ==1
pdm add -p sub -dG test x==1 => sub: x ==1
pipenv install --dev x==1 => .: x ==1
pipenv sync => .: all
go get -u golang.org/x/net@v0.17.0 ./... => .: golang.org/x/net v0.17.0; .~: golang.org/x v0.17.0
go -C sub mod download => sub: all
go install -tags a x.example/m/cmd@v1.0.0 => .~: x.example/m/cmd v1.0.0, x.example/m v1.0.0
go run ./cmd x.example/m =>
cargo add serde@1 --features derive => .: serde 1
cargo +nightly install x --version 1.0.0 => .: x 1.0.0
cargo update -p x --precise 1.0.0 => .: x =1.0.0
cargo fetch --manifest-path sub/Cargo.toml => sub: all
cargo install --git https://x.example/x x =>
`

func TestInstalls(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"package.json":              {Data: []byte(`{"scripts": {"setup": "npm i x@1"}}`)},
		"packages/app/package.json": {Data: []byte(`{"name": "app"}`)},
		"sub/deps.txt":              {},
		"setup.sh":                  {Data: []byte("#!/bin/sh\nyarn add y@2\n")},
		"Makefile":                  {Data: []byte("deps:\n\tpip install z==3\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for form := range strings.Lines(strings.TrimSpace(installForms)) {
		line, want, _ := strings.Cut(form, " =>")
		var got []string
		for _, install := range recognise.Installs(t.Context(), line, dir, dir) {
			got = append(got, summary(install, dir))
		}
		if strings.Join(got, "; ") != strings.TrimSpace(want) {
			t.Errorf("%s: got %q, want %q", line, got, strings.TrimSpace(want))
		}
	}
}

func summary(install recognise.Install, top string) string {
	folder, _ := filepath.Rel(top, install.Dir)
	if install.Incidental {
		folder += "~"
	}
	var named []string
	for _, ref := range install.Packages {
		named = append(named, strings.TrimSpace(ref.Name+" "+ref.Spec))
	}
	return folder + ": " + cmp.Or(strings.Join(named, ", "), install.Requirements, "all")
}

func FuzzInstalls(f *testing.F) {
	for form := range strings.Lines(installForms) {
		line, _, _ := strings.Cut(form, " =>")
		f.Add(line)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		for _, install := range recognise.Installs(t.Context(), line, dir, dir) {
			if !filepath.IsAbs(install.Dir) {
				t.Errorf("got %+v", install)
			}
		}
	})
}
