# For OpenBench: `make EXE=name [EVALFILE=network] [FEATURES=tune]` leaves the program beside this file.

EXE = marid
PROFILE = release
CARGO ?= cargo
CARGO_TARGET_DIR ?= $(CURDIR)/target
export CARGO_TARGET_DIR

SUFFIX = $(if $(filter Windows_NT,$(OS)),.exe)
BUILT = $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))/marid$(SUFFIX)
PROGRAM = $(EXE:.exe=)$(SUFFIX)
BUILD = $(CARGO) build --locked --profile $(PROFILE) --features "$(FEATURES)"

.PHONY: all
ifeq ($(EVALFILE),)
all:
	$(BUILD)
	cp "$(BUILT)" "$(PROGRAM)"
else
# The network takes the place of its game's, which its header names, in a copy of the source.
COPY = $(CARGO_TARGET_DIR)/evalfile
GAME = $(shell dd if="$(EVALFILE)" bs=1 skip=16 count=16 2>/dev/null | LC_ALL=C tr -cd a-z)
all:
	@test -f "networks/$(GAME).net" || { echo "$(EVALFILE) is not one of Marid's networks" >&2; exit 1; }
	rm -rf "$(COPY)"
	mkdir -p "$(COPY)"
	cp -R Cargo.toml Cargo.lock benches book config networks src "$(COPY)"
	cp "$(EVALFILE)" "$(COPY)/networks/$(GAME).net"
	$(BUILD) --manifest-path "$(COPY)/Cargo.toml"
	"$(BUILT)" bench --game $(GAME) --depth 1
	cp "$(BUILT)" "$(PROGRAM)"
endif
