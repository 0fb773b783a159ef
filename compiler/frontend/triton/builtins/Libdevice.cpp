// `triton.language.extra.cuda.libdevice`. The arguments' dtypes must be those of one overload.

#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

using llvm::StringRef;

/// Types are letters: f and d for fp32 and fp64, i and l for i32 and i64, u and U for u32 and u64,
/// and b for an i32 that Triton turns into a boolean.
struct Overload {
  std::string parameters;
  char result;
  /// After `__nv_`.
  std::string symbol;
};
using Overloads = llvm::StringMap<std::vector<Overload>>;

/// Functions whose fp32 form is the fp64 form's name with an `f`, under the parameters of that
/// form.
constexpr std::pair<const char *, const char *> realFamilies[] = {
    {"d", "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 "
          "erf erfc erfcinv erfcx erfinv exp exp10 exp2 expm1 floor j0 j1 lgamma log log10 log1p "
          "log2 logb nearbyint normcdf normcdfinv rcbrt rint round rsqrt sin sinh sinpi sqrt tan "
          "tanh tgamma trunc y0 y1"},
    {"dd", "atan2 copysign fdim fmod hypot nextafter pow remainder rhypot"},
    {"ddd", "fma norm3d rnorm3d"},
    {"dddd", "norm4d rnorm4d"},
    {"di", "ldexp scalbn"},
    {"id", "jn yn"},
};

/// `name parameters>result[:symbol] ...`, where the symbol is the name if it is left out.
constexpr const char *irregular[] = {
    "abs i>i l>l:llabs f>f:fabsf d>d:fabs",
    "brev i>i l>l:brevll",
    "byte_perm iii>i",
    "clz i>i l>i:clzll",
    "double2hiint d>i",
    "double2loint d>i",
    "double_as_longlong d>l",
    "fast_cosf f>f",
    "fast_dividef ff>f:fast_fdividef",
    "fast_exp10f f>f",
    "fast_expf f>f",
    "fast_log10f f>f",
    "fast_log2f f>f",
    "fast_logf f>f",
    "fast_powf ff>f",
    "fast_sinf f>f",
    "fast_tanf f>f",
    "ffs i>i l>i:ffsll",
    "finitef f>b",
    "float_as_int f>i",
    "float_as_uint f>i",
    "hadd ii>i uu>u:uhadd",
    "hiloint2double ii>d",
    "ilogb f>i:ilogbf d>i",
    "int2double_rn i>d",
    "int_as_float i>f",
    "isfinited d>b",
    "isinf f>b:isinff d>b:isinfd",
    "isnan f>b:isnanf d>b:isnand",
    "llrint f>l:llrintf d>l",
    "llround f>l:llroundf d>l",
    "longlong_as_double l>d",
    "mul24 ii>i uu>u:umul24",
    "mulhi ii>i uu>u:umulhi ll>l:mul64hi UU>U:umul64hi",
    "popc i>i l>i:popcll",
    "pow fi>f:powif di>d:powi",
    "rcp64h d>d",
    "rhadd ii>i uu>u:urhadd",
    "rsqrt_rn f>f:frsqrt_rn",
    "sad iiu>i uuu>u:usad",
    "saturatef f>f",
    "signbit f>i:signbitf d>i:signbitd",
    "uint2double_rn u>d",
    "uint_as_float u>f",
};

/// Functions that come in each of the four rounding modes, whose suffix goes on name and symbol.
constexpr const char *rounded[] = {
    "add ff>f:fadd dd>d:dadd",
    "sub ff>f:fsub dd>d:dsub",
    "mul ff>f:fmul dd>d:dmul",
    "div ff>f:fdiv dd>d:ddiv",
    "rcp f>f:frcp d>d:drcp",
    "sqrt f>f:fsqrt d>d:dsqrt",
    "fma fff>f:fmaf ddd>d",
    "double2float d>f",
    "double2int d>i",
    "double2uint d>i",
    "double2ll d>l",
    "double2ull d>l",
    "float2int f>i",
    "float2uint f>i",
    "float2ll f>l",
    "float2ull f>l",
    "int2float i>f",
    "uint2float u>f",
    "ll2float l>f",
    "ull2float U>f",
    "ll2double l>d",
    "ull2double U>d",
};

void addRow(Overloads &all, StringRef row, const std::string &suffix) {
  auto [name, forms] = row.split(' ');
  for (StringRef form : llvm::split(forms, ' ')) {
    auto [types, symbol] = form.split(':');
    all[name.str() + suffix].push_back(
        {types.drop_back(2).str(), types.back(), (symbol.empty() ? name : symbol).str() + suffix});
  }
}

const Overloads &overloads() {
  static const Overloads table = [] {
    Overloads all;
    for (auto [doubles, names] : realFamilies) {
      std::string singles = doubles;
      std::ranges::replace(singles, 'd', 'f');
      for (StringRef name : llvm::split(names, ' '))
        all[name] = {{singles, 'f', name.str() + "f"}, {doubles, 'd', name.str()}};
    }
    for (const char *row : irregular)
      addRow(all, row, "");
    for (const char *row : rounded)
      for (const char *mode : {"_rn", "_rz", "_rd", "_ru"})
        addRow(all, row, mode);
    return all;
  }();
  return table;
}

DType dtypeOfLetter(char letter) {
  constexpr std::array dtypes{DType::Fp32, DType::Fp64, DType::I32, DType::I64,
                              DType::U32,  DType::U64,  DType::I32};
  return dtypes[StringRef("fdiluUb").find(letter)];
}

/// Null if the overload does not take these dtypes.
mlir::Value tryOverload(Call &call, const Overload &choice, llvm::ArrayRef<Term> terms) {
  if (!llvm::equal(terms, choice.parameters, [](const Term &term, char letter) {
        return term.dtype() == dtypeOfLetter(letter);
      }))
    return nullptr;
  Tiles inputs = call.semantics.emitTogether(terms);
  mlir::Type type =
      withElement(inputs[0].getType(), call.builder.typeOf(dtypeOfLetter(choice.result)));
  return call.builder.create<typed::LibdeviceOp>(type, "__nv_" + choice.symbol, inputs);
}

std::vector<Term> promoteAll(Call &call, std::vector<Term> terms) {
  Meeting meeting{call.name(), false};
  for (int round = 0; round < 2; ++round)
    for (Term &term : terms)
      std::tie(terms[0], term) = call.semantics.meet(terms[0], term, meeting);
  return terms;
}

Value callLibdevice(Call &call) {
  const std::vector<Overload> &choices = overloads().find(call.builtin.name)->second;
  std::vector<Term> terms;
  for (StringRef parameter : llvm::split(call.builtin.parameters, ' '))
    terms.push_back(call.term(parameter));
  for (int round = 0; round < (call.follows(Rule::LibdevicePromotion) ? 2 : 1); ++round) {
    std::vector<Term> operands = round == 0 ? terms : promoteAll(call, terms);
    for (const Overload &choice : choices)
      if (mlir::Value result = tryOverload(call, choice, operands))
        return choice.result == 'b' && call.follows(Rule::LibdeviceBooleans)
                   ? call.semantics.toCondition(call.builder.termOf(result)).tile
                   : result;
  }
  auto spell = [](const Overload &choice) {
    return llvm::join(llvm::map_range(choice.parameters,
                                      [](char letter) { return nameOf(dtypeOfLetter(letter)); }),
                      ", ");
  };
  call.refuse(format(
      "takes ({0}), and is given ({1})", llvm::join(llvm::map_range(choices, spell), ") or ("),
      llvm::join(
          llvm::map_range(terms, [](const Term &term) { return typed::spell(term.element()); }),
          ", ")));
}

} // namespace

Value externalFunction(Call &call) {
  auto *table = call["arg_type_symbol_dict"].value.getIf<Dict>();
  if (!table || !call["args"].value.isTuple())
    call.refuse("takes a list of arguments and a dict of overloads");
  std::vector<Term> terms;
  std::vector<Value> key;
  for (const Value &item : call["args"].value.items()) {
    terms.push_back(call.semantics.termOf({item, call.arguments.span}));
    key.push_back(
        dtypeValue(call.kernel.world, call.semantics.numericType(terms.back(), call.name())));
  }
  const Value *entry = table->find(Value::tuple(key));
  if (!entry || entry->items().size() != 2)
    call.refuse(format("has no overload for {0}", reprOf(Value::tuple(key))));
  const std::string &symbol = entry->items()[0].str();
  std::optional<DType> dtype = dtypeOf(entry->items()[1]);
  for (const auto &function : overloads())
    for (const Overload &choice : function.second)
      if (dtype && "__nv_" + choice.symbol == symbol &&
          bitWidth(*dtype) == bitWidth(dtypeOfLetter(choice.result)))
        if (mlir::Value result = tryOverload(call, choice, terms))
          return call.builder.bitcast(result, *dtype);
  call.semantics.unsupported(format(
      "`{0}` with these dtypes is not a function of libdevice, and no other library can be linked",
      symbol));
}

std::optional<BuiltinEntry> libdeviceFunction(std::string_view name) {
  auto found = overloads().find(name);
  if (found == overloads().end())
    return std::nullopt;
  constexpr std::string_view names = "arg0 arg1 arg2 arg3";
  return BuiltinEntry{found->first(),
                      names.substr(0, found->second.front().parameters.size() * 5 - 1),
                      callLibdevice};
}

} // namespace tilescope::frontend::triton
