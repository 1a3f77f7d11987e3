import assert from "node:assert/strict";
import { CODE_LANGUAGES } from "../../src/languages/registry.ts";
import { DIALECTS } from "../../src/validation/lines/dialects.ts";
import { testWith } from "../support/tools.ts";
import { check, evidenceOf, listed } from "./lines-support.ts";

Deno.test("every parsed language can be probed, but for those that docs/languages.md excepts", () => {
  assert.deepEqual(
    Object.keys(CODE_LANGUAGES).filter((language) => !DIALECTS[language]),
    ["kotlin", "scala", "swift", "dart", "elixir", "lua", "bash", "zig", "vue", "svelte", "astro"],
  );
});

testWith("go")("Go, under vet", () =>
  check(
    "shop/shop.go",
    `
 // Not this package word.
 package shop
?
+import "runtime"
+const fee = 2
!var refund = func() int { return fee }
-func Total(n int32) int {
+func Total(n int) int {
+	if _, _, line, _ := runtime.Caller(0); line != 8 {
!		panic(line)
+	} else if n == 1 {
+		n += fee
!	} else {
 		n--
 	}
+rows:
+	for {
+		switch n {
!		case 0:
+		case 3:
+			break rows
!		default:
 			return 0
 		}
 	}
 	return n
 }
!func Unused() {}
`,
    "go vet ./... && go test ./...",
    {
      files: {
        "go.mod": "module example.com/shop\n\ngo 1.12\n",
        "shop/shop_test.go":
          `package shop\nimport ("os"; "testing")\nfunc TestTotal(t *testing.T) { _ = os.Chdir("/"); if Total(1) != 3 { t.Fail() } }\n`,
      },
    },
  ));

const RUST_TEST = "rustc --edition 2021 --test shop.rs && ./shop";

testWith("rustc")("Rust, without std and with warnings denied", () =>
  check(
    "shop.rs",
    `
 #![no_std]
 #![deny(warnings, rust_2018_idioms, unused_results)]
 #![forbid(unsafe_code)]
+const FEE: u32 = { let one = 1; one + 1 };
?pub const fn twice(n: u32) -> u32 { n * 2 }
 pub mod till {
-    pub fn total(n: u8) -> u32 {
+    pub fn total(n: u32) -> u32 {
+        #[allow(unused_mut)]
+        let mut sum = Some(n)
+            .map(|n| n + super::FEE)
!            .unwrap_or_else(|| 0);
?        #[cfg(any())]
?        missing();
         match sum {
!            0 => return 1,
+            _ => if line!() != 16 {
!                0
+            } else if sum == 3 {
+                sum
!            } else {
                 2
             }
         }
     }
!    pub fn unused() {}
 }
 #[test]
 fn totals() { assert_eq!(till::total(1), 3); }
`,
    RUST_TEST,
    { unknown: true },
  ));

testWith("rustc")("a file's inline tests are no evidence, and shift its lines", async () => {
  const code = "+pub const FEE: u32 = 2;\n pub fn fee() -> u32 { FEE }\n";
  const { change, reached } = listed("shop.rs", `?#[test]\n?fn fees() { assert_eq!(fee(), 2); }\n${code}`);
  const evidence = await evidenceOf([change], RUST_TEST, { code: [listed("shop.rs", code).change] });
  assert.deepEqual(evidence, { reached, unreached: [], notExecutable: [], unknown: [] });
});

testWith("javac")("Java, with every lint as an error", () =>
  check(
    "Shop.java",
    `
+import java.util.List;
 public class Shop {
+  static final int FEE = 2;
+  Shop() {
+    this(1);
   }
-  Shop(long n) {}
+  Shop(int n) {}
   int total(int n) {
+    List.of("a").forEach(name -> name.length());
!    List.<String>of().forEach(name -> name.length());
?    List.of().forEach(name -> System.out.println(name));
+    n += List.of(1).stream().map(x -> x + 1).findFirst().get();
     if (n < 0)
!      return 0;
+    else if (n == 3) n++;
     switch (n) {
!      case 0:
         return 0;
+      case 4:
       case 5:
+        break;
     }
     switch (n) {
+      case 4 -> n++;
!      default -> throw new IllegalStateException();
     }
     try {
       return switch (n) {
+        case 5 -> FEE;
!        default -> 0;
       };
!    } catch (RuntimeException e) {
       return 0;
     }
   }
!  void unused() {}
   public static void main(String[] words) { System.exit(new Shop().total(1) - 2); }
 }
`,
    "javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror Shop.java && java -cp . Shop",
    { unknown: true },
  ));

const STRICT = "-O2 -Wall -Wextra -Wshadow -Wconversion -Wredundant-decls -pedantic -Werror";

testWith("gcc")("C89, with warnings as errors and errno kept", () =>
  check(
    "shop.c",
    `
+#include <errno.h>
+#define FEE 2
?#define TWICE(n) ((n) * 2)
 #define TWICE_OVER(n) (void) TWICE(n)
!int unused(void) { return 0; }
 static int total(int n) {
+  int sum = n;
   int line = __LINE__;
   errno = 0;
+  if (errno || line != 8)
!    return 0;
+  else if (n == 1) sum += FEE;
+  TWICE_OVER(sum);
   switch (sum) {
!    case 0:
       return 0;
+    case 2:
     case 3:
+      goto done;
   }
 #ifdef ABSENT
?  FOR_EACH(n)
?    sum++;
!  LOG_ERROR("%d;", sum);
 #endif
!  sum++;
 done:
+  return sum;
 }
 int main(void) { return total(1) - 3; }
`,
    `gcc -std=c89 ${STRICT} -Wdeclaration-after-statement -Wstrict-prototypes shop.c && ./a.out`,
    { unknown: true },
  ));

testWith("g++")("C++, in a header that two files include", () =>
  check(
    "shop.h",
    `
 #pragma once
 namespace shop {
?constexpr int twice(int n) { return n * 2; }
 #define SHOP_CONSTEXPR constexpr
?SHOP_CONSTEXPR int thrice(int n) { return n * 3; }
 template <typename T> struct Till {
+  T fee = 2;
+  T total(T n) const {
+    auto add = [&](T m) { return m + fee; };
     try {
+      return add(n);
!    } catch (...) {
       return 0;
     }
   }
!  void unused() {}
 };
 }
`,
    `g++ -std=c++17 ${STRICT} -Wold-style-cast a.cc b.cc && ./a.out`,
    {
      unknown: true,
      files: {
        "a.cc":
          `#include "shop.h"\nstatic_assert(shop::twice(1) == 2);\nint main() { return shop::Till<int>().total(1) - 3; }\n`,
        "b.cc": `#include "shop.h"\n`,
      },
    },
  ));

const PROJECT = `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><Nullable>enable</Nullable>
<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><UseAppHost>false</UseAppHost>
<TreatWarningsAsErrors>true</TreatWarningsAsErrors><NuGetAudit>false</NuGetAudit></PropertyGroup></Project>`;

testWith("dotnet")("C#, with expression-bodied members", () =>
  check(
    "Shop.cs",
    `
+using System;
 namespace Shop;
 class Till {
+  const int Fee = 2;
   int count;
+  Till() => count = 1;
+  int Count => count;
!  int Unused { get => count; set => count = value; }
+  void Add() => count++;
!  int Refund() => throw new NotSupportedException();
!  async System.Threading.Tasks.Task Wait() => await System.Threading.Tasks.Task.Yield();
+  int Total(int n) {
?    Func<int, int> next = x => x + 1;
     if (n < 0)
!      return 0;
+    else if (n == 1) Add();
     switch (n) {
!      case 0:
         return 0;
+      default:
+        return Count + Fee;
     }
   }
   static int Main() => new Till().Total(1) - 4;
 }
`,
    "dotnet build -o out --disable-build-servers && dotnet out/shop.dll",
    { unknown: true, files: { "shop.csproj": PROJECT } },
  ));

testWith("ruby")("Ruby", () =>
  check(
    "shop.rb",
    `
 # frozen_string_literal: true
+FEE = 2
 class Till
-  def total(n = 0)
+  def total(n = 1)
-    return 0 if n < 0
+    return 0 if n < -1
!    return 1 if n == 7
+    if __LINE__ != 7
!      n = 0
+    elsif n == 1
+      [1].each { |x| n += x }
!      [].each do |x|
         n += x
       end
!    else
       n = 0
     end
     n += <<~TEXT.size
+      a
     TEXT
     case n
!    when 0 then 0
+    when 4
       n
     end
!  rescue ArgumentError
     0
   end
!  def refund = FEE
 end
 exit(Till.new.total == 4 && "".frozen?)
`,
    `test -z "$(ruby -w shop.rb 2>&1 || echo failed)"`,
  ));

testWith("php")("PHP", () =>
  check(
    "shop.php",
    `
 <?php
 declare(strict_types=1);
 namespace Shop;
+use RuntimeException;
 class Till {
+    const FEE = 2;
-    function total(int $n = 0): int {
+    function total(int $n = 1): int {
+        if (__LINE__ !== 8)
!            return 0;
+        elseif ($n === 1) {
+            $n += array_map(fn($x) => $x + 1, [1])[0];
!        } else {
             $n = 0;
         }
         switch ($n) {
!            case 0:
                 return 0;
         }
         try {
             return match ($n) {
+                3 => self::FEE,
!                default => 0,
             };
!        } catch (RuntimeException $e) {
             return 0;
         }
     }
!    function unused() {}
 }
 set_error_handler(fn() => exit(1));
 exit((new Till())->total() - 2);
 ?>
`,
    "php shop.php",
  ));
