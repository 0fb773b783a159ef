#include "compiler/frontend/imports/KnownPackages.h"

namespace tilescope::frontend::imports {
namespace {

constexpr llvm::StringLiteral standardModules =
    "abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile "
    "calendar cmath cmd code codecs codeop collections colorsys compileall concurrent "
    "configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime "
    "dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno "
    "faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath "
    "getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib "
    "importlib inspect io ipaddress itertools json keyword linecache locale logging lzma "
    "mailbox marshal math mimetypes mmap modulefinder multiprocessing netrc ntpath numbers "
    "opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib "
    "poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue "
    "quopri random re readline reprlib resource rlcompleter runpy sched secrets select "
    "selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 sre_compile "
    "sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable "
    "sys sysconfig syslog tabnanny tarfile tempfile termios textwrap threading time timeit "
    "tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing "
    "unicodedata unittest urllib uuid venv warnings wave weakref webbrowser wsgiref xml xmlrpc "
    "zipapp zipfile zipimport zlib zoneinfo __future__ __main__ _thread ";

constexpr llvm::StringLiteral unrelatedLibraries =
    "IPython PIL accelerate click cutlass cv2 datasets diffusers einops hypothesis jax "
    "matplotlib numba pandas peft pydantic requests rich scipy seaborn setuptools sklearn sympy "
    "tabulate tensorflow tilelang torchaudio torchvision tqdm transformers typing_extensions "
    "wandb yaml ";

bool lists(llvm::StringRef names, llvm::StringRef name) {
  return llvm::is_contained(llvm::split(names, ' '), name);
}

} // namespace

bool isStandardModule(std::string_view name) { return lists(standardModules, name); }

bool isUnrelatedLibrary(std::string_view name) { return lists(unrelatedLibraries, name); }

} // namespace tilescope::frontend::imports
