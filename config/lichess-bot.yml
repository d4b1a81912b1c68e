# Marid as a Lichess bot. Copy the program into lichess-bot's `engines` folder, save this beside it as `config.yml`,
# and put in the token of a BOT account.
token: "your token"
url: "https://lichess.org/"

engine:
  dir: "./engines/"
  name: "marid"                 # marid.exe on Windows
  protocol: "uci"
  ponder: true
  uci_options:
    Threads: 2
    Hash: 256
    Move Overhead: 200
    OwnBook: true
    # SyzygyPath: "./engines/syzygy"

move_overhead: 1000

challenge:
  concurrency: 1
  accept_bot: true
  variants: [standard, chess960, fromPosition]
  time_controls: [bullet, blitz, rapid, classical]
  modes: [casual, rated]
