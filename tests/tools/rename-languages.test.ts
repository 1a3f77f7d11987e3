import { assertRenames } from "./rename-support.ts";

Deno.test("a TypeScript function is renamed through barrels, and shorthands and aliases keep their meaning", () =>
  assertRenames("subtotal", "netSum", {
    "src/cart.ts": `/** Adds up. See {@link «subtotal»}. */
export function «subtotal»(prices: number[]): number;
export function «subtotal»(prices: any): number {
  return prices.length && prices[0] + «subtotal»(prices.slice(1));
}
export const tools = { «subtotal|subtotal: netSum», all: [...«subtotal»([])] };
export const shadowed = (subtotal: number) => ({ subtotal });
export function inBlock() {
  { const { subtotal } = tools; subtotal([]); }
  return \`\${«subtotal»([])} is the ‹subtotal›\`;
}
`,
    "src/index.ts":
      `export * from "./cart";\nexport { «subtotal» as sum } from "./cart.js";\nexport * as cart from "./cart";\n`,
    "src/view.tsx": `import { «subtotal» as add, cart } from "./index";
import * as all from ".";
export const View = () => <Row subtotal={add([]) + all.«subtotal»([]) + cart.«subtotal»([])} />;
const { «subtotal|netSum: subtotal» } = all;
`,
    "src/order.ts": `import { subtotal } from "money-library";\nexport const due = subtotal(3);\n`,
    "src/cart.test.ts": `import { «subtotal» } from "./cart";
import * as cart from "./cart";
test("adds", () => {
  jest.spyOn(cart, "«subtotal»");
  expect({ «subtotal|subtotal: netSum» }.‹subtotal›([1])).toBe(«subtotal»([1]));
});
`,
  }));

Deno.test("a CommonJS export is renamed with the keys that carry it", () =>
  assertRenames("subtotal", "netSum", {
    "cart.js": "function «subtotal»() {}\nmodule.exports = { «subtotal» };\n",
    "index.js": `const cart = require("./cart");\nexports.«subtotal» = cart.«subtotal»;\n`,
    "a.js": `const { «subtotal» } = require("./cart");\n«subtotal»();\nrequire("./index").«subtotal»();\n`,
    "b.js": `const { «subtotal»: add } = require("./cart");\nfunction subtotal() {}\nadd(subtotal());\n`,
  }, { file_path: "cart.js" }));

Deno.test("a TypeScript member is renamed in its interface, its implementations and their literals", () =>
  assertRenames("Shape.area", "surface", {
    "shape.ts": `export interface Shape { «area»(): number }
export class Square implements Shape {
  «area»() { return 1; }
  twice() { return this.«area»() * 2; }
}
export class Town { area() { return 2; } }
export function unit(): Square { return new Square(); }
`,
    "use.ts": `import { type Shape, Square, Town, unit } from "./shape";
const dot: Shape = { «area»: () => 0 };
class Room {
  constructor(private floor: Shape, private town: Town) {}
  size(any) { return this.floor.«area»() + this.town.area() + unit().«area»(); }
}
const town = new Town();
town.area() + new Square().«area»() + dot?.«area»();
whatever.‹area›();
`,
  }));

Deno.test("a Go function is renamed in its package, its importers and its examples", () =>
  assertRenames("Comma", "Group", {
    "go.mod": "module example.com/num\n",
    "comma.go": `package num

// «Comma» groups digits.
func «Comma»(n int) string { return "" }

func twice(n int) string {
	Comma := «Comma»(n)
	return Comma + reader.Comma
}
`,
    "comma_test.go": `package num

import "testing"

func TestComma(t *testing.T) {
	if «Comma»(1) != "" {
		t.Fatal("‹Comma› failed")
	}
}

func Example«Comma»() {}
`,
    "cmd/main.go": `package main

import (
	"encoding/csv"
	n "example.com/num"
)

func Comma() {}
func main()  { n.«Comma»(1); Comma(); _ = csv.Reader{Comma: ','} }
`,
  }, { file_path: "comma.go" }));

Deno.test("a Go method is renamed with the interfaces that it satisfies, and a field with its literals", async () => {
  await assertRenames("Square.Area", "Surface", {
    "go.mod": "module example.com/geo\n",
    "geo.go": `package geo

type Shape interface {
	«Area»() int
	Sides() int
}
type Square struct{}
type Tile struct {
	Square
}
type Town struct{}

func (s *Square) «Area»() int { return 1 }
func (s *Square) Sides() int { return s.«Area»() }
func (t Town) Area() int     { return 2 }
func sum(s Shape, t Town) int {
	tile := &Tile{}
	return s.«Area»() + t.Area() + tile.«Area»()
}
`,
  });
  await assertRenames("Box.Width", "Span", {
    "go.mod": "module example.com/geo\n",
    "box.go": `package geo

type Box struct{ «Width» int }
type Road struct{ Width int }

var boxes, road = []Box{{«Width»: 1}}, Road{Width: 2}

func (b Box) twice() int { return b.«Width» * 2 }
`,
  });
});

Deno.test("a Rust function is renamed in paths, macros, doctests and inline tests", () =>
  assertRenames("net_sum", "subtotal", {
    "Cargo.toml": `[package]\nname = "shop"\nedition = "2021"\n`,
    "src/lib.rs": "pub mod cart;\nmod order;\npub use cart::{«net_sum», Cart};\n",
    "src/cart.rs": `pub struct Cart { net_sum: u32 }
impl Cart { pub fn net_sum(&self) -> u32 { self.net_sum } }

/// \`\`\`
/// assert_eq!(shop::«net_sum»(1), 1);
/// \`\`\`
pub fn «net_sum»(n: u32) -> u32 {
    let net_sum = if n > 1 { «net_sum»(n - 1) } else { n };
    Cart::net_sum(&Cart { net_sum })
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn adds() { assert_eq!(«net_sum»(1), Cart { net_sum: 1 }.net_sum()); }
}
`,
    "src/order.rs": "fn net_sum() -> u32 { crate::cart::«net_sum»(1) }\nfn due() -> u32 { net_sum() }\n",
    "tests/all.rs":
      "use shop::«net_sum»;\n#[test]\nfn adds() { assert_eq!(«net_sum»(1), shop::cart::«net_sum»(1)); }\n",
  }, { file_path: "src/cart.rs" }));

Deno.test("a Rust trait's method is renamed in each implementation, and a field in its shorthands", async () => {
  const manifest = { "Cargo.toml": `[package]\nname = "geo"\nedition = "2021"\n` };
  await assertRenames("Shape::area", "surface", {
    ...manifest,
    "src/lib.rs": `pub trait Shape { fn «area»(&self) -> u32; fn twice(&self) -> u32 { self.«area»() * 2 } }
pub struct Square { area: u32 }
pub struct Town;
impl Shape for Square { fn «area»(&self) -> u32 { self.area } }
impl Town { fn area(&self) -> u32 { 2 } }
fn sum(a: &dyn Shape, b: Box<Square>, town: &Town) { println!("{}", a.«area»() + b.«area»() + town.area()); }
`,
  });
  await assertRenames("width", "span", {
    ...manifest,
    "src/lib.rs": `pub struct Door { «width»: u32 }
fn make(width: u32) -> Door { Door { «width|span: width» } }
fn take(door: Door) -> u32 { let Door { «width|span: width» } = door; width + door.«width» }
`,
  });
});

Deno.test("a Java class takes its constructors, its imports and its file along", () =>
  assertRenames("Cart", "Basket", {
    "src/main/java/shop/Cart.java": `package shop;
/** A {@link «Cart»}. */
public class «Cart» {
  public «Cart»() {}
  static «Cart» empty() { return new «Cart»(); }
}
`,
    "src/main/java/shop/Order.java":
      "package shop;\nclass Order { java.util.List<«Cart»> carts = of(«Cart».empty()); }\n",
    "src/main/java/golf/Cart.java": "package golf;\npublic class Cart { shop.«Cart» other; Cart own; }\n",
    "src/main/java/web/Page.java": "package web;\nimport golf.Cart;\nclass Page { Cart cart; }\n",
    "src/test/java/web/PageTest.java":
      "package web;\nimport shop.«Cart»;\nclass PageTest { @Test void opens() { assertNotNull(new «Cart»()); } }\n",
  }, { file_path: "shop/Cart.java", moved: { "src/main/java/shop/Cart.java": "src/main/java/shop/Basket.java" } }));

Deno.test("a Java method is renamed with its overloads and overrides, apart from a field of its name", () =>
  assertRenames("Priced.total", "due", {
    "Priced.java": "interface Priced { int «total»(); }\n",
    "Cart.java": `class Cart implements Priced {
  @Override public int «total»() { int total = «total»(1); return total; }
  int «total»(int tax) { Supplier<Integer> s = this::«total»; return new Priced() { public int «total»() { return 0; } }.hashCode(); }
}
`,
    "Big.java":
      "class Big extends Cart { Score score; int twice(Cart cart) { return «total»() + cart.«total»() + score.total() + score.total; } }\n",
    "Score.java": "class Score { int total; int total() { return total; } }\n",
  }));

Deno.test("a C function is renamed in its header and in macros, apart from a static one and a field", () =>
  assertRenames("total", "due", {
    "cart.h":
      "int «total»(int n);\n#define TWICE(n) («total»(n) * 2)\n#define OWN(total) (total)\nstruct cart { int total; };\n",
    "cart.c": `#include "cart.h"\nint «total»(int n) { struct cart c = { .total = n }, *p = &c; return p->total; }\n`,
    "main.c":
      `#include "cart.h"\nint main(void) { int (*f)(int) = «total»; { int total = 1; total++; } return «total»(1); }\n`,
    "score.c": "static int total(void) { return 1; }\nint score(void) { return total(); }\n",
  }, { file_path: "cart.c" }));

Deno.test("a C++ class takes its constructors and its destructor along, and a method its overrides", async () => {
  const files = (cart, total) => ({
    "cart.hpp": `namespace shop {
class ${cart} {
 public:
  ${cart}();
  explicit ${cart}(int n) {}
  virtual ~${cart}();
  virtual int ${total}() const;
  int twice() const;
};
struct Big : public ${cart} { int ${total}() const override { return ${cart}::${total}(); } };
}
namespace golf { class Cart { int total(); }; }
`,
    "cart.cpp": `#include "cart.hpp"
namespace shop {
${cart}::${cart}() {}
${cart}::~${cart}() {}
int ${cart}::${total}() const { return 1; }
int ${cart}::twice() const { return ${total}() * 2; }
}
int main() { shop::Big big; shop::${cart}* cart = &big; return big.${total}(); }
`,
  });
  await assertRenames("shop::Cart", "Basket", files("«Cart»", "total"));
  await assertRenames("Big::total", "due", files("Cart", "«total»"));
});

Deno.test("a C# class and a property are renamed in all the parts of the class", async () => {
  const files = (cart, total) => ({
    "Cart.cs": `namespace Shop;
public partial class ${cart} {
  public ${cart}() {}
  ~${cart}() {}
  public int ${total} { get; set; }
}
`,
    "Cart.More.cs": `namespace Shop { public partial class ${cart} { int Twice(int total) => ${total} * 2; } }\n`,
    "Page.cs": `using Shop;
namespace Web;
class Score { public int Total; }
class Page {
  int Show(Score score) { var cart = new ${cart} { ${total} = 1 }; return cart.${total} + score.Total; }
}
`,
  });
  await assertRenames("Cart", "Basket", files("«Cart»", "Total"));
  await assertRenames("Cart.Total", "Due", files("Cart", "«Total»"));
});

Deno.test("a Ruby method is renamed with the symbols that name it, and a class by its namespace", async () => {
  const files = (cart, total) => ({
    "lib/shop/cart.rb": `module Shop
  class ${cart}
    attr_reader :${total}
    def initialize(total)
      @${total} = total
    end
    def twice
      ${total} + self.${total}
    end
    protected :${total}
  end
end
`,
    "lib/golf.rb": "module Golf\n  class Cart; end\n  OWN = Cart.new\nend\n",
    "test/cart_test.rb": `class CartTest < Minitest::Test
  def test_total
    cart = Shop::${cart}.new(1)
    assert_equal 1, cart.${total}
  end
end
`,
  });
  await assertRenames("Shop::Cart", "Basket", files("«Cart»", "total"));
  await assertRenames("Cart#total", "due", files("Cart", "«total»"));
});

Deno.test("a PHP class takes its file along, and a method leaves variables and properties", async () => {
  const files = (cart, total) => ({
    "src/Cart.php": `<?php
namespace Shop;
class ${cart} {
  public function ${total}($total) { return $total . $this->${total}(1) . self::${total}(2) . $this->total; }
  public static function make(): ${cart} { return new ${cart}(); }
}
`,
    "src/Page.php": `<?php
namespace Web;
use Shop\\{${cart}, Order};
function show(${cart} $cart, $Cart) { return $cart->${total}(1) . \\Shop\\${cart}::make() . \\Golf\\Cart::class; }
`,
  });
  await assertRenames("Cart", "Basket", files("«Cart»", "total"), { moved: { "src/Cart.php": "src/Basket.php" } });
  await assertRenames("total", "due", files("Cart", "«total»"));
});
