/-!
# A module with prose

It names `Prose.formulas`, and has a list:

1. first, with *emphasis*, **strength** and ***both***;
2. second,
   * nested, with a [link](https://lean-lang.org/);
   * and ![a picture](https://lean-lang.org/picture.png).
-/
namespace Prose

/-- In line: $\sum_{i<n} \frac{a,b}{c;d}$, $f'(x)^2 \le \sqrt[3]{y} \pmod{p}$, $\mathcal{O}_K \subset \mathbb{R}$,
$\operatorname{Gal}(K/L)$, $\hat{x} + \bar{y} - \vec{v} \cdot \overline{ab}$, $-1, \ldots, \binom{n}{k}$,
$\sin x \mid \lVert y \rVert$, $\{ x \in A : |x| < 1 \}$, $\lim_{n \to \infty} a_n$ and $n! = 1 \cdots n$.

$$\left( \frac{a}{b} \right)^2 = \begin{cases} 1 & \text{if } x > 0, \\ 0 & \text{otherwise} \end{cases}$$

$$\begin{aligned} \int_0^1 f(x)\,\mathrm{d}x &= \prod_{\substack{p \mid n \\ p > 2}} p \\ &\le \begin{pmatrix} a & b \\ c & d \end{pmatrix} \underbrace{x + y}_{z} \xrightarrow{f} \boxed{w} \end{aligned}$$

$$a_1 + a_2 + a_3 + a_4 + a_5 + a_6 + a_7 + a_8 + a_9 + b_1 + b_2 + b_3 + b_4 + b_5 + b_6 + b_7 + b_8 + b_9 + c_1 + c_2 + c_3 + c_4 + c_5 + c_6$$

These cannot be set: $\unknownMacro{x}$, $\text{#read("/etc/hostname")}$ and

$$\frac{1$$

> A quotation, with `code` and 漢字 😀.

```lean
example : 1 = 1 := rfl
```
-/
def formulas : Nat := 0

/-- A name, `aVeryLongNameThatGoesOnAndOnAndOn.without_any_space_at_which_a_line_could_be_broken.andThenSomeMoreOfTheSameUntilItIsWiderThanAPage`, in prose. -/
theorem a_theorem_whose_name_is_so_long_that_it_cannot_share_a_line_with_its_file_and_must_be_broken_somewhere (firstNumber secondNumber thirdNumber : Nat) (firstHypothesis : firstNumber ≤ secondNumber) (secondHypothesis : secondNumber ≤ thirdNumber) : firstNumber ≤ thirdNumber :=
  Nat.le_trans firstHypothesis secondHypothesis

def text : String := "two  spaces 😀"

/-- Longer than a page. -/
def long (step0 : Nat) : Nat :=
  let step1 := step0 + 1
  let step2 := step1 + 2
  let step3 := step2 + 3
  let step4 := step3 + 4
  let step5 := step4 + 5
  let step6 := step5 + 6
  let step7 := step6 + 7
  let step8 := step7 + 8
  let step9 := step8 + 9
  let step10 := step9 + 10
  let step11 := step10 + 11
  let step12 := step11 + 12
  let step13 := step12 + 13
  let step14 := step13 + 14
  let step15 := step14 + 15
  let step16 := step15 + 16
  let step17 := step16 + 17
  let step18 := step17 + 18
  let step19 := step18 + 19
  let step20 := step19 + 20
  let step21 := step20 + 21
  let step22 := step21 + 22
  let step23 := step22 + 23
  let step24 := step23 + 24
  let step25 := step24 + 25
  let step26 := step25 + 26
  let step27 := step26 + 27
  let step28 := step27 + 28
  let step29 := step28 + 29
  let step30 := step29 + 30
  let step31 := step30 + 31
  let step32 := step31 + 32
  let step33 := step32 + 33
  let step34 := step33 + 34
  let step35 := step34 + 35
  let step36 := step35 + 36
  let step37 := step36 + 37
  let step38 := step37 + 38
  let step39 := step38 + 39
  let step40 := step39 + 40
  let step41 := step40 + 41
  let step42 := step41 + 42
  let step43 := step42 + 43
  let step44 := step43 + 44
  let step45 := step44 + 45
  let step46 := step45 + 46
  let step47 := step46 + 47
  let step48 := step47 + 48
  let step49 := step48 + 49
  let step50 := step49 + 50
  let step51 := step50 + 51
  let step52 := step51 + 52
  let step53 := step52 + 53
  let step54 := step53 + 54
  let step55 := step54 + 55
  let step56 := step55 + 56
  let step57 := step56 + 57
  let step58 := step57 + 58
  let step59 := step58 + 59
  let step60 := step59 + 60
  let step61 := step60 + 61
  let step62 := step61 + 62
  let step63 := step62 + 63
  let step64 := step63 + 64
  let step65 := step64 + 65
  let step66 := step65 + 66
  let step67 := step66 + 67
  let step68 := step67 + 68
  let step69 := step68 + 69
  let step70 := step69 + 70
  let step71 := step70 + 71
  let step72 := step71 + 72
  let step73 := step72 + 73
  let step74 := step73 + 74
  let step75 := step74 + 75
  let step76 := step75 + 76
  let step77 := step76 + 77
  let step78 := step77 + 78
  let step79 := step78 + 79
  let step80 := step79 + 80
  let step81 := step80 + 81
  let step82 := step81 + 82
  let step83 := step82 + 83
  let step84 := step83 + 84
  let step85 := step84 + 85
  let step86 := step85 + 86
  let step87 := step86 + 87
  let step88 := step87 + 88
  let step89 := step88 + 89
  let step90 := step89 + 90
  let step91 := step90 + 91
  let step92 := step91 + 92
  let step93 := step92 + 93
  let step94 := step93 + 94
  let step95 := step94 + 95
  let step96 := step95 + 96
  let step97 := step96 + 97
  let step98 := step97 + 98
  let step99 := step98 + 99
  let step100 := step99 + 100
  let step101 := step100 + 101
  let step102 := step101 + 102
  let step103 := step102 + 103
  let step104 := step103 + 104
  let step105 := step104 + 105
  let step106 := step105 + 106
  let step107 := step106 + 107
  let step108 := step107 + 108
  let step109 := step108 + 109
  let step110 := step109 + 110
  let step111 := step110 + 111
  let step112 := step111 + 112
  let step113 := step112 + 113
  let step114 := step113 + 114
  let step115 := step114 + 115
  let step116 := step115 + 116
  let step117 := step116 + 117
  let step118 := step117 + 118
  let step119 := step118 + 119
  let step120 := step119 + 120
  let step121 := step120 + 121
  let step122 := step121 + 122
  let step123 := step122 + 123
  let step124 := step123 + 124
  let step125 := step124 + 125
  let step126 := step125 + 126
  let step127 := step126 + 127
  let step128 := step127 + 128
  let step129 := step128 + 129
  let step130 := step129 + 130
  step130

end Prose
