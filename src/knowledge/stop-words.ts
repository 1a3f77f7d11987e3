// Words that say nothing about where in a repository to look: English glue, and what every bug report says.
import { isAscii } from "./scripts/letters.ts";
import { isForeignStopWord } from "./scripts/stop-words.ts";

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above actual actually after again all already also although always am an and another any anyone anything
  appears are aren as at be because been before behavior behaviour being believe below better both bug but by can cannot
  case cases correct correctly could currently describe described description did didn do does doesn doing don done due
  each eg either else etc even every example expect expected expects few fine fix fixed fixes following for from get
  gets getting give given gives got had happen happens has have having he hello her here hi his how however i ie if im
  in incorrect incorrectly instead into is isn issue it its itself just know let like ll looks make makes many may maybe
  me might more most much must my need needs nice no nor not now of off ok on once one only or other our out over perhaps
  please possible pr probably problem properly quite rather re really reproduce same say see seem seems seen self she
  should shouldn since so some something steps still such sure than thank thanks that the their them then there these
  they thing things think this those though through thus to too tried try trying under until up us use used uses using
  ve very via want was wasn way we well were what when where whether which while who why will with without won work
  working works would wrong yes yet you your`.split(/\s+/),
);

export function isStopWord(word: string): boolean {
  return isAscii(word) ? STOP_WORDS.has(word.toLowerCase()) : isForeignStopWord(word);
}
