// The PTX instructions that can be ported, and advice for the rest.
//
// A form's columns:
//   Opcode      Alternatives are separated by '|', here and below.
//   Modifiers   One word for each; '?' marks one that may be left out. An
//               instruction with any other modifier does not match.
//   Types       One word for each. A capitalised word is a set from Sets.
//   Signature   The destination, '=', and the sources. T, U and V are the
//               instruction's types, W is twice as wide as T, and @ an address.
//               {T} is a list of any length in braces.
//   Expression  $1 is the first source, $o the opcode and $T a type. $a to $e
//               are the modifiers, with the rounding modes under CUDA's names;
//               $C is the carry flag, and ~ is short for `wavelift::ptx::`.
//               #U is the format of a matrix product's factor of the type U.
//
// The modifiers ftz and sat on floats, and v2 and v4, need no word in the
// expression: the translator applies them.

#include "Syntax.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift::ptx {

// clang-format off
static constexpr std::pair<StringRef, StringRef> Sets[] = {
    {"Int", "u16|u32|u64|s16|s32|s64"},
    {"AnyInt", "u8|u16|u32|u64|s8|s16|s32|s64"},
    {"Word", "u32|s32"},
    {"Long", "u32|u64|s32|s64"},
    {"Bits", "b16|b32|b64"},
    {"Real", "f32|f64"},
    {"Half", "f16|bf16"},
    {"Halves", "f16|bf16|f16x2|bf16x2"},
    {"Any", "b8|b16|b32|b64|u8|u16|u32|u64|s8|s16|s32|s64|f32|f64"},
    {"Byte", "u8|s8"},
    {"Nibble", "u4|s4"},
    {"Float8", "e4m3|e5m2"},
    {"Round", "rn|rz|rm|rp"},
    {"Integral", "rni|rzi|rmi|rpi"},
    {"Compare", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"Space", "global|shared|shared::cta|local|const"},
    {"Scope", "cta|gpu|sys"},
    {"Order", "relaxed|acquire|release|acq_rel"},
    {"Evict", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"Keep", "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged"},
    {"Prefetch", "L2::64B|L2::128B|L2::256B"}};

static constexpr Form IntegerForms[] = {
    {"mov", "", "Any", "T=T", "$1"},
    {"mov", "", "pred", "T=T", "$1"},
    {"add|sub|div|rem|min|max", "", "Int", "T=T,T", "~$o_int<$T>($1, $2)"},
    {"add|sub", "sat", "s32", "T=T,T", "~saturate<int>(~$o_int<long long>(int($1), int($2)))"},
    {"abs|neg", "", "s16|s32|s64", "T=T", "~$o_int<$T>($1)"},
    {"mul", "lo|hi", "Int", "T=T,T", "~mul_$a<$T>($1, $2)"},
    {"mul", "wide", "u16|u32|s16|s32", "W=T,T", "~mul_lo<$W>(($T)$1, ($T)$2)"},
    {"mad", "lo|hi", "Int", "T=T,T,T", "~add_int<$T>(~mul_$a<$T>($1, $2), $3)"},
    {"mad", "wide", "u16|u32|s16|s32", "W=T,T,W", "~add_int<$W>(~mul_lo<$W>(($T)$1, ($T)$2), $3)"},
    {"mul24", "lo|hi", "Word", "T=T,T", "~mul24_$a<$T>($1, $2)"},
    {"mad24", "lo|hi", "Word", "T=T,T,T", "~add_int<$T>(~mul24_$a<$T>($1, $2), $3)"},
    {"sad", "", "Int", "T=T,T,T", "~sad<$T>($1, $2, $3)"},
    {"dp4a", "", "Word Word", "u32=T,U,u32", "wavelift::detail::dot4<$T, $U>($1, $2, $3)"},
    {"dp2a", "lo", "Word Word", "u32=T,U,u32", "wavelift::detail::dot2<$T, $U>($1, $2, $3, 0)"},
    {"dp2a", "hi", "Word Word", "u32=T,U,u32", "wavelift::detail::dot2<$T, $U>($1, $2, $3, 2)"},

    {"add|sub", "cc", "Long", "T=T,T", "~$o_cc<$T>($1, $2, $C)"},
    {"addc|subc", "", "Long", "T=T,T", "~$o<$T>($1, $2, $C)"},
    {"addc|subc", "cc", "Long", "T=T,T", "~$o_cc<$T>($1, $2, $C)"},
    {"mad", "lo|hi cc", "Long", "T=T,T,T", "~add_cc<$T>(~mul_$a<$T>($1, $2), $3, $C)"},
    {"madc", "lo|hi", "Long", "T=T,T,T", "~addc<$T>(~mul_$a<$T>($1, $2), $3, $C)"},
    {"madc", "lo|hi cc", "Long", "T=T,T,T", "~addc_cc<$T>(~mul_$a<$T>($1, $2), $3, $C)"},

    {"and", "", "b16|b32|b64|pred", "T=T,T", "($T)$1 & ($T)$2"},
    {"or", "", "b16|b32|b64|pred", "T=T,T", "($T)$1 | ($T)$2"},
    {"xor", "", "b16|b32|b64|pred", "T=T,T", "($T)$1 ^ ($T)$2"},
    {"not", "", "Bits", "T=T", "~invert<$T>($1)"},
    {"not|cnot", "", "b16|b32|b64|pred", "T=T", "!$1"},
    {"lop3", "", "b32", "T=T,T,T,T", "~lop3($1, $2, $3, $4)"},
    {"shl|shr", "", "b16|b32|b64|u16|u32|u64|s16|s32|s64", "T=T,u32", "~$o<$T>($1, $2)"},
    {"shf", "l|r clamp|wrap", "b32", "T=T,T,T", "~shf_$a($1, $2, ~$b_count($3))"},
    {"popc|clz", "", "b32|b64", "u32=T", "~$o<$T>($1)"},
    {"brev", "", "b32|b64", "T=T", "~brev<$T>($1)"},
    {"bfind", "", "Long", "u32=T", "~bfind<$T>($1)"},
    {"bfind", "shiftamt", "Long", "u32=T", "~bfind_shiftamt<$T>($1)"},
    {"bfe", "", "Long", "T=T,u32,u32", "~bfe<$T>($1, $2, $3)"},
    {"bfi", "", "b32|b64", "T=T,T,u32,u32", "~bfi<$T>($1, $2, $3, $4)"},
    {"bmsk", "clamp|wrap", "b32", "T=T,T", "~bfi<unsigned>(-1, 0, ~$a_count($1), ~$a_count($2))"},
    {"szext", "clamp|wrap", "Word", "T=T,u32", "~bfe<$T>($1, 0, ~$a_count($2))"},
    {"fns", "", "b32", "T=T,T,s32", "__fns($1, $2, $3)"},
    {"prmt", "", "b32", "T=T,T,T", "~prmt($1, $2, $3)"},
    {"prmt", "f4e|b4e|rc8|ecl|ecr|rc16", "b32", "T=T,T,T", "~prmt($1, $2, ~$a($3))"},

    {"setp", "Compare ftz?", "Any", "pred=T,T", "~is_$a<$T>($1, $2)", "!~is_$a<$T>($1, $2)"},
    {"setp", "Compare and ftz?", "Any", "pred=T,T,pred", "~is_$a<$T>($1, $2) && $3"},
    {"setp", "Compare or ftz?", "Any", "pred=T,T,pred", "~is_$a<$T>($1, $2) || $3"},
    {"setp", "Compare xor ftz?", "Any", "pred=T,T,pred", "~is_$a<$T>($1, $2) != $3"},
    {"set", "Compare ftz?", "Word Any", "T=U,U", "-int(~is_$a<$U>($1, $2))"},
    {"set", "Compare ftz?", "f32 Any", "T=U,U", "float(~is_$a<$U>($1, $2))"},
    {"selp", "", "Any", "T=T,T,pred", "$3 ? ($T)$1 : ($T)$2"},
    {"slct", "", "Any s32|f32", "T=T,T,U", "($U)$3 >= 0 ? ($T)$1 : ($T)$2"},
    {"cvt", "", "AnyInt AnyInt", "T=U", "($T)($U)$1"},
    {"cvt", "sat", "AnyInt AnyInt", "T=U", "~saturate<$T>(($U)$1)"},

    {"vadd|vsub|vabsdiff|vmin|vmax", "", "Word Word Word", "T=U,V", "($T)~$o(($U)$1, ($V)$2)"},
    // An H100 wraps here, whatever the manual says.
    {"vadd", "sat", "u32 u32 u32", "T=U,V", "~add_int<$T>($1, $2)"},
    {"vadd|vsub|vabsdiff|vmin|vmax", "sat", "Word Word Word", "T=U,V", "~saturate<$T>(~$o(($U)$1, ($V)$2))"},
    {"vadd|vsub|vabsdiff|vmin|vmax", "add", "Word Word Word", "T=U,V,T", "~add_int<$T>(~$o(($U)$1, ($V)$2), $3)"},
    {"vmin|vmax", "min|max", "u32 u32 u32", "T=U,V,T", "~$a_int<$T>(~$o(($U)$1, ($V)$2), $3)"},
    {"vmin|vmax", "min|max", "s32 s32 s32", "T=U,V,T", "~$a_int<$T>(~$o(($U)$1, ($V)$2), $3)"},
    {"vshl|vshr", "clamp|wrap", "Word Word u32", "T=U,V", "($T)~$o(($U)$1, ~$a_count($2))"},
    {"vshl|vshr", "clamp|wrap add", "Word Word u32", "T=U,V,T", "~add_int<$T>(~$o(($U)$1, ~$a_count($2)), $3)"},
    {"vmad", "", "Word Word Word", "T=U,V,T", "~add_int<$T>(~mul_lo<$T>($1, $2), $3)"},
    {"vset", "Compare", "Word Word", "u32=T,U", "~is_$a<long long>(($T)$1, ($U)$2)"},
    {"vset", "Compare add", "Word Word", "u32=T,U,u32", "~add_int<unsigned>(~is_$a<long long>(($T)$1, ($U)$2), $3)"},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4",
     "sat|add?", "Word Word Word", "T=U,V,T", "~packed<~$o, ~finish::$a, $T, $U, $V>($1, $2, $3)"},
    {"vset2|vset4", "Compare add?", "Word Word", "u32=T,U,u32",
     "~packed<~$o<~is_$a<int>>, ~finish::$b, unsigned, $T, $U>($1, $2, $3)"}};

static constexpr Form WarpForms[] = {
    {"shfl", "up|down|bfly|idx sync", "b32", "T=T,T,T,T",
     "wavelift::shfl_sync($4, ($T)$1, ~shfl_$a($2, $3).lane)", "~shfl_$a($2, $3).in_range"},
    {"shfl", "up|down|bfly|idx", "b32", "T=T,T,T",
     "wavelift::shfl(($T)$1, ~shfl_$a($2, $3).lane)", "~shfl_$a($2, $3).in_range"},
    {"vote", "all|any|uni sync", "pred", "T=T,u32", "wavelift::$a_sync($2, $1)"},
    {"vote", "all|any|uni", "pred", "T=T", "wavelift::$a_sync(wavelift::activemask(), $1)"},
    {"vote", "ballot sync", "b32", "T=pred,u32", "wavelift::ballot_sync($2, $1)"},
    {"vote", "ballot", "b32", "T=pred", "wavelift::ballot($1)"},
    {"match", "any sync", "b32|b64", "u32=T,u32", "wavelift::match_any_sync($2, ($T)$1)"},
    {"match", "all sync", "b32|b64", "u32=T,u32", "~match_all<$T>($2, $1)", "~match_all<$T>($2, $1) != 0"},
    {"redux", "add|min|max|and|or|xor sync", "u32|s32|b32", "T=T,u32", "wavelift::reduce_$a_sync($2, ($T)$1)"},
    {"activemask", "", "b32", "T=", "wavelift::activemask()"},
    {"bar", "warp sync", "", "=u32", "wavelift::syncwarp($1)"},
    // With no count of threads, a barrier of any number is for the whole block.
    {"bar|barrier", "sync cta? aligned?", "", "=u32", "__syncthreads()"},
    {"bar|barrier", "red popc cta? aligned?", "u32", "T=u32,pred", "__syncthreads_count($2)"},
    {"bar|barrier", "and|or red cta? aligned?", "pred", "T=u32,pred", "__syncthreads_$a($2)"},
    {"trap|brkpt", "", "", "=", "__$o()"},
    {"nanosleep", "", "u32", "=T", "__nanosleep($1)"}};

static constexpr Form FloatForms[] = {
    {"mul|div", "Round? ftz sat?", "f32", "T=T,T", "~unless_tiny(__f$o_$a($1, $2), __f$o_$a(2 * $1, $2))"},
    {"fma|mad", "Round? ftz sat?", "f32", "T=T,T,T", "~unless_tiny(__fmaf_$a($1, $2, $3), __fmaf_$a(2 * $1, $2, 2 * $3))"},
    {"add|sub|mul|div", "Round? ftz? sat?", "f32", "T=T,T", "__f$o_$a($1, $2)"},
    {"add|sub|mul|div", "Round?", "f64", "T=T,T", "__d$o_$a($1, $2)"},
    {"rcp|sqrt", "Round ftz?", "f32", "T=T", "__f$o_$a($1)"},
    {"rcp|sqrt", "Round", "f64", "T=T", "__d$o_$a($1)"},
    {"fma|mad", "Round? ftz? sat?", "f32", "T=T,T,T", "__fmaf_$a($1, $2, $3)"},
    {"fma|mad", "Round?", "f64", "T=T,T,T", "__fma_$a($1, $2, $3)"},
    {"abs|neg", "ftz?", "Real", "T=T", "~$o_real<$T>($1)"},
    {"min|max", "ftz?", "Real", "T=T,T", "~$o_real<$T>($1, $2)"},
    {"min|max", "NaN ftz?", "f32", "T=T,T", "~$o_nan($1, $2)"},
    {"copysign", "", "Real", "T=T,T", "::copysign(($T)$2, ($T)$1)"},
    {"testp", "finite|infinite|number|notanumber|normal|subnormal", "Real", "pred=T", "~is_$a<$T>($1)"},
    {"ex2|lg2|sin|cos|tanh|sqrt", "approx ftz?", "f32", "T=T", "~$o_approx($1)"},
    {"rcp|rsqrt", "approx ftz?", "Real", "T=T", "~$o_approx(($T)$1)"},
    {"div", "approx|full ftz?", "f32", "T=T,T", "__fdiv_rn($1, $2)"},

    {"add|sub|mul", "rn? sat?", "Halves", "T=T,T", "~$T::$o($1, $2)"},
    {"fma", "rn sat?", "Halves", "T=T,T,T", "~$T::fma($1, $2, $3)"},
    {"fma", "rn relu", "Halves", "T=T,T,T", "~$T::relu(~$T::fma($1, $2, $3))"},
    {"min|max", "", "Halves", "T=T,T", "~$T::extreme<~pick::$o, false>($1, $2)"},
    {"min|max", "NaN", "Halves", "T=T,T", "~$T::extreme<~pick::$o, true>($1, $2)"},
    {"abs|neg", "", "Halves", "T=T", "~$T::$o($1)"},
    {"ex2|tanh", "approx ftz?", "Halves", "T=T", "~$T::$o($1)"},

    {"cvt", "Integral ftz? sat?", "AnyInt Real", "T=U", "~to_integer<$T, wavelift::rounding::$a>(($U)$1)"},
    {"cvt", "Integral sat?", "AnyInt Half", "T=U", "~to_integer<$T, wavelift::rounding::$a>(~$U::value($1))"},
    {"cvt", "Integral ftz? sat?", "f32 f32", "T=U", "~integral<wavelift::rounding::$a>(($U)$1)"},
    {"cvt", "Integral sat?", "f64 f64", "T=U", "~integral<wavelift::rounding::$a>(($U)$1)"},
    {"cvt", "Round ftz? sat?", "f32 AnyInt", "T=U", "~to_float<wavelift::rounding::$a>(($U)$1)"},
    {"cvt", "Round ftz? sat?", "f32 f64", "T=U", "__double2float_$a($1)"},
    {"cvt", "Round sat?", "f64 u8|u16|u32|s8|s16|s32", "T=U", "double(($U)$1)"},
    {"cvt", "Round sat?", "f64 s64", "T=U", "__ll2double_$a($1)"},
    {"cvt", "Round sat?", "f64 u64", "T=U", "__ull2double_$a($1)"},
    {"cvt", "ftz? sat?", "Real f32", "T=U", "($T)$1"},
    {"cvt", "sat?", "f64 f64", "T=U", "$1"},
    {"cvt", "", "Real Half", "T=U", "($T)~$U::value($1)"},
    {"cvt", "Round sat?", "Half u8|u16|u32|u64|s8|s16|s32|s64|f32|f64", "T=U", "~$T::from<wavelift::rounding::$a>(($U)$1)"},
    {"cvt", "rn|rz relu", "Half f32", "T=U", "~$T::relu(~$T::from<wavelift::rounding::$a>(($U)$1))"},
    {"cvt", "rn|rz", "f16x2|bf16x2 f32", "T=U,U", "~$T::from<wavelift::rounding::$a>($1, $2)"},
    {"cvt", "rn|rz relu", "f16x2|bf16x2 f32", "T=U,U", "~$T::relu(~$T::from<wavelift::rounding::$a>($1, $2))"},
    {"cvt", "rna", "tf32 f32", "T=U", "~to_tf32($1)"}};

static constexpr Form MemoryForms[] = {
    {"ld|ldu", "ca|nc|weak? Space? v2|v4? Evict? Prefetch? ca?", "Any", "T=@", "~load<$T>($1)"},
    {"ld", "cs|lu Space? v2|v4? nc? Prefetch?", "Any", "T=@", "~load_streaming<$T>($1)"},
    {"ld", "volatile|cv|cg Space? v2|v4? nc? Prefetch?", "Any", "T=@", "~load_volatile<$T>($1)"},
    {"ld", "relaxed|acquire Scope Space? Evict? Prefetch?", "Any", "T=@", "~load_ordered<$T>($1, ~order::$a, ~scope::$b)"},
    {"st", "wb|cg|weak? Space? v2|v4? Evict?", "Any", "=@,T", "~store<$T>($1, $2)"},
    {"st", "cs Space? v2|v4?", "Any", "=@,T", "~store_streaming<$T>($1, $2)"},
    {"st", "volatile|wt Space? v2|v4?", "Any", "=@,T", "~store_volatile<$T>($1, $2)"},
    {"st", "relaxed|release Scope Space? Evict?", "Any", "=@,T", "~store_ordered<$T>($1, $2, ~order::$a, ~scope::$b)"},
    {"atom", "add|min|max|and|or|xor|exch|inc|dec Order? Scope? Space?", "b32|b64|u32|u64|s32|s64|f32|f64", "T=@,T",
     "~atomic_$a<$T>($1, $2, ~order::$b, ~scope::$c)"},
    {"red", "add|min|max|and|or|xor|inc|dec Order? Scope? Space?", "b32|b64|u32|u64|s32|s64|f32|f64", "=@,T",
     "~atomic_$a<$T>($1, $2, ~order::$b, ~scope::$c)"},
    {"atom", "cas Order? Scope? Space?", "b32|b64", "T=@,T,T", "~atomic_cas<$T>($1, $2, $3, ~order::$b, ~scope::$c)"},
    {"membar", "cta", "", "=", "__threadfence_block()"},
    {"membar", "gl", "", "=", "__threadfence()"},
    {"membar", "sys", "", "=", "__threadfence_system()"},
    {"fence", "Scope sc|acq_rel|acquire|release?", "", "=", "~fence(~scope::$a)"},
    {"cvta", "global|shared|local to", "u64", "T=T", "__cvta_generic_to_$a((void *)$1)"},
    {"cvta", "global|shared|local", "u64", "T=T", "($T)__cvta_$a_to_generic($1)"},
    {"isspacep", "global", "", "pred=u64", "__isGlobal((void *)$1)"},
    {"isspacep", "shared", "", "pred=u64", "__isShared((void *)$1)"},
    {"isspacep", "local", "", "pred=u64", "__isLocal((void *)$1)"},
    {"createpolicy", "fractional Keep Keep?", "b64", "T=f32", "0"},
    {"createpolicy", "fractional Keep Keep?", "b64", "T=", "0"},
    {"prefetch|prefetchu", "L1|L2|L2::evict_last|L2::evict_normal Space?", "", "=@", "~prefetch($1)"},
    {"cp", "async ca|cg shared|shared::cta global Prefetch?", "", "=@,@,u32", "~copy($1, $2, $3, $3)"},
    {"cp", "async ca|cg shared|shared::cta global Prefetch?", "", "=@,@,u32,u32", "~copy($1, $2, $3, $4)"},
    {"cp", "async commit_group|wait_all", "", "=", "~copies_are_done()"},
    {"cp", "async wait_group", "", "=u32", "~copies_are_done()"}};

static constexpr Form MatrixForms[] = {
    {"mma", "m16n8k8|m16n8k16 sync aligned row col", "f32 Half Half f32", "{f32}={b32},{b32},{f32}", "~mma<#U, #V>($1, $2, $3)"},
    {"mma", "m16n8k8|m16n8k16 sync aligned row col", "f16 f16 f16 f16", "{b32}={b32},{b32},{b32}", "~pack(~mma<#U, #V>($1, $2, ~widen($3)))"},
    {"mma", "m16n8k16 sync aligned row col", "f32 f16 f16 f16", "{f32}={b32},{b32},{b32}", "~mma<#U, #V>($1, $2, ~widen($3))"},
    {"mma", "m16n8k16 sync aligned row col", "f16 f16 f16 f32", "{b32}={b32},{b32},{f32}", "~pack(~mma<#U, #V>($1, $2, $3))"},
    {"mma", "m16n8k4|m16n8k8 sync aligned row col", "f32 tf32 tf32 f32", "{f32}={b32},{b32},{f32}", "~mma<#U, #V>($1, $2, $3)"},
    {"mma", "m16n8k16|m16n8k32 sync aligned row col", "f32 Float8 Float8 f32", "{f32}={b32},{b32},{f32}", "~mma<#U, #V>($1, $2, $3)"},
    {"mma", "m8n8k4|m16n8k4|m16n8k8|m16n8k16 sync aligned row col rn?", "f64 f64 f64 f64", "{f64}={f64},{f64},{f64}", "~mma<#U, #V>($1, $2, $3)"},
    {"mma", "m8n8k16|m16n8k16|m16n8k32 sync aligned row col", "s32 Byte Byte s32", "{s32}={b32},{b32},{s32}", "~mma<#U, #V>($1, $2, $3)"},
    {"mma", "m8n8k32|m16n8k32|m16n8k64 sync aligned row col", "s32 Nibble Nibble s32", "{s32}={b32},{b32},{s32}", "~mma<#U, #V>($1, $2, $3)"},
    {"mma", "m8n8k16|m16n8k16|m16n8k32 sync aligned row col satfinite", "s32 Byte Byte s32", "{s32}={b32},{b32},{s32}", "~mma_satfinite<#U, #V>($1, $2, $3)"},
    {"mma", "m8n8k32|m16n8k32|m16n8k64 sync aligned row col satfinite", "s32 Nibble Nibble s32", "{s32}={b32},{b32},{s32}", "~mma_satfinite<#U, #V>($1, $2, $3)"},
    {"mma", "row|col row|col m8n8k4 sync aligned", "f32 f16 f16 f32", "{f32}={b32},{b32},{f32}",
     "~quad_products<~major::$a, ~major::$b>($1, $2, $3, false)"},
    {"mma", "row|col row|col m8n8k4 sync aligned", "f32 f16 f16 f16", "{f32}={b32},{b32},{b32}",
     "~quad_products<~major::$a, ~major::$b>($1, $2, ~quad_widen($3), false)"},
    {"mma", "row|col row|col m8n8k4 sync aligned", "f16 f16 f16 f16", "{b32}={b32},{b32},{b32}",
     "~pack(~quad_products<~major::$a, ~major::$b>($1, $2, ~widen($3), true))"},
    {"ldmatrix", "x1|x2|x4 trans? m8n8 sync aligned shared|shared::cta?", "b16", "{b32}=@", "~ldmatrix<~matrices::$a, ~turn::$b>($1)"},
    {"stmatrix", "x1|x2|x4 trans? m8n8 sync aligned shared|shared::cta?", "b16", "=@,{b32}", "~stmatrix<~turn::$b>($1, $2)"},
    {"movmatrix", "trans m8n8 sync aligned", "b16", "b32=b32", "~movmatrix($1)"}};

/// Opcodes, and what to do about those of their forms that are not ported.
static constexpr std::pair<StringRef, StringRef> Advice[] = {
    {"mma|ldmatrix|stmatrix|movmatrix",
     "sparse and scaled products, single bits, and 4-bit and 6-bit floats are not ported; unpack to 8 or 16 bits, or call hipBLASLt"},
    {"wmma", "call the functions of nvcuda::wmma, which are ported"},
    {"wgmma|tcgen05",
     "AMD GPUs have no products of a whole group of warps; use nvcuda::wmma, which is ported, or Composable Kernel or hipBLASLt"},
    {"cp|tensormap", "AMD GPUs have no bulk or tensor copies; copy with ordinary loads and stores"},
    {"mbarrier", "use cuda::barrier, which is ported, or __syncthreads()"},
    {"bar|barrier", "AMD GPUs have one barrier, for the whole block; use __syncthreads(), or cuda::barrier for part of a block"},
    {"mapa|getctarank|clusterlaunchcontrol", "AMD GPUs have no thread block clusters; use larger blocks, or global memory"},
    {"multimem", "HIP has no multicast memory; use RCCL, or peer copies"},
    {"tex|tld4|txq|suld|sust|sured|suq", "call HIP's texture and surface functions, such as tex2D"},
    {"griddepcontrol|setmaxnreg|createpolicy|applypriority|discard|pmevent",
     "it is a hint for NVIDIA's hardware; remove it"},
    {"bra|brx|call|ret|exit|:", "write the control flow in C++"},
    {"elect", "test for the first lane of the mask in C++"},
    {"cvt|alloca|stacksave|stackrestore|istypep", ""}};
// clang-format on

static bool isAmong(StringRef Word, StringRef Alternatives) {
  for (auto [Name, Members] : Sets)
    if (Alternatives == Name)
      Alternatives = Members;
  return is_contained(split(Alternatives, '|'), Word);
}

static SmallVector<StringRef> words(StringRef Text, StringRef Separators) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, Separators);
  return Words;
}

static StringRef cudaName(StringRef Modifier) {
  return StringSwitch<StringRef>(Modifier)
      .Case("rni", "rn")
      .Case("rzi", "rz")
      .Cases({"rm", "rmi"}, "rd")
      .Cases({"rp", "rpi"}, "ru")
      .Default(Modifier);
}

static std::optional<Match> matchForm(const Form &Row,
                                      const Statement &Instruction) {
  if (!isAmong(Instruction.Opcode, Row.Opcode) ||
      words(Row.Signature, "=,").size() != Instruction.Operands.size() ||
      !equal(Instruction.Types, words(Row.Types, " "),
             [](const ValueType *Type, StringRef Set) {
               return isAmong(Type->Name, Set);
             }))
    return std::nullopt;
  Match Result{&Row};
  SmallVector<StringRef> Left = Instruction.Modifiers;
  for (StringRef Word : words(Row.Modifiers, " ")) {
    bool IsOptional = Word.consume_back("?");
    auto *It = find_if(Left, [&](StringRef M) { return isAmong(M, Word); });
    if (It != Left.end()) {
      Result.Chosen.push_back(cudaName(*It));
      Left.erase(It);
    } else if (IsOptional) {
      Result.Chosen.push_back(Word == "Round" ? "rn" : "none");
    } else {
      return std::nullopt;
    }
  }
  return Left.empty() ? std::optional(Result) : std::nullopt;
}

static constexpr std::pair<ArrayRef<Form>, StringRef> Tables[] = {
    {IntegerForms, "wavelift/ptx.h"},
    {WarpForms, "wavelift/ptx_warp.h"},
    {FloatForms, "wavelift/ptx_float.h"},
    {MemoryForms, "wavelift/ptx_memory.h"},
    {MatrixForms, "wavelift/ptx_matrix.h"}};

std::optional<Match> findForm(const Statement &Instruction) {
  for (auto [Forms, Header] : Tables)
    for (const Form &Row : Forms)
      if (std::optional<Match> Found = matchForm(Row, Instruction)) {
        Found->Header = Header;
        return Found;
      }
  return std::nullopt;
}

bool isOpcode(StringRef Opcode) {
  for (ArrayRef<Form> Forms : make_first_range(Tables))
    for (const Form &Row : Forms)
      if (isAmong(Opcode, Row.Opcode))
        return true;
  return Opcode != ":" && any_of(Advice, [&](const auto &Entry) {
           return isAmong(Opcode, Entry.first);
         });
}

StringRef adviceFor(const Statement &Instruction) {
  for (auto [Opcodes, Text] : Advice)
    if (isAmong(Instruction.Opcode, Opcodes) && !Text.empty())
      return Text;
  return "";
}

std::string specialRegister(StringRef Name) {
  auto [Vector, Axis] = Name.split('.');
  StringRef Builtin = StringSwitch<StringRef>(Vector)
                          .Case("tid", "threadIdx")
                          .Case("ntid", "blockDim")
                          .Case("ctaid", "blockIdx")
                          .Case("nctaid", "gridDim")
                          .Default("");
  if (!Builtin.empty() && isAmong(Axis, "x|y|z"))
    return ("unsigned(" + Builtin + "." + Axis + ")").str();
  if (isAmong(Name, "laneid|warpid|smid|clock64|lanemask_eq|lanemask_lt|"
                    "lanemask_le|lanemask_gt|lanemask_ge"))
    return ("wavelift::ptx::" + Name + "()").str();
  return Name == "clock" ? "unsigned(wavelift::ptx::clock64())" : "";
}

} // namespace wavelift::ptx
