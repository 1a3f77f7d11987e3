// The languages that share the Latin alphabet with English. One word cannot tell them apart, so the index treats all as
// English, and what is particular to each is done to the task.
import { isAscii, withoutAccents } from "../../knowledge/scripts/letters.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";

export interface Language {
  /** Its stop words, with their accents and without. */
  readonly glue: ReadonlySet<string>;
  /** What its words take when inflected, without accents. */
  readonly endings: readonly string[];
  /** Whether it writes a phrase as one word. */
  readonly compounds: boolean;
}

interface Entry {
  /** Those before the bar are in no English text. */
  readonly glue: string;
  readonly endings: string;
  /** What it writes and most others do not. */
  readonly letters?: RegExp;
  readonly compounds?: true;
}

const TABLE: Readonly<Record<string, Entry>> = {
  dutch: {
    glue: `het een niet wordt worden geen voor naar bij zijn moet moeten deze wanneer waarom maar ook verkeerd
      onjuist graag werkt | de en of van op in is te met als dat dit die er aan om wat hoe waar`,
    endings: "e en s t d de den te ten ing ingen",
    compounds: true,
  },
  french: {
    letters: /[éèêçœ]/,
    glue: `les une est sont avec dans sur cette ces qui quand lorsque mais pourquoi doit devrait faut être après
      sans aux leur corriger corrige corrigé problème fonctionne correctement | le la un de du des et ou où ne pas
      en au a à ce se sa son ses il elle on par pour que qu si plus je nous vous`,
    endings: "e s es ee ees er ez ent ant ons ait ation ations ement ements ir it is x al aux",
  },
  german: {
    letters: /[äöüß]/,
    glue: `der das dem ein eine einen einem einer eines und oder aber nicht kein keine keinen ist sind wird werden
      wurde für fuer auf aus bei beim nach zum zur vom wenn dass sich auch noch nur soll sollte sollen muss kann
      bitte warum wie diese dieser dieses ich wir statt immer falsch falsche falschen richtig behebe beheben
      korrigiere funktioniert | die den des im in an am mit von zu um es sie als so hat was wo`,
    endings: "e en er es em n s t et te ten st ung ungen",
    compounds: true,
  },
  indonesian: {
    glue: `yang tidak dengan untuk dari pada adalah akan atau saat ketika harus seharusnya tolong perbaiki salah
      benar sudah belum bisa | dan di ke ini itu`,
    endings: "nya kan an i",
  },
  italian: {
    letters: /[àìòù]$/,
    glue: `gli della delle dello degli nel nella sul sulla che viene vengono sono questo questa perché può deve
      dovrebbe essere dopo sbagliato errato correggi correggere funziona | il lo la le un una uno di del dei da in
      con su per non e è o a al alla si ma se come quando`,
    endings: "a e i o are ere ire ato ata ati ito uto ano ono ando azione azioni mento menti",
  },
  polish: {
    letters: /[łąężśćń]/,
    glue: `nie się jest przez oraz albo kiedy gdy jeśli dlaczego powinien powinna powinno proszę napraw popraw
      poprawnie działa | w z na do od po za dla ze że to i a o ale jak przy`,
    endings: "a e i o u y em ie om ow ach ami ego ej ych ym ac any ana ane anie ania",
  },
  portuguese: {
    letters: /[ãõ]/,
    glue: `não uma pelo pela são foi quando deve deveria depois isso esse essa você corrigir corrija errado errada
      corretamente | o a os as um de do da dos das em no na nos nas ao por para com sem que se e é ou mas como esta
      está este funciona problema`,
    endings: "a e o as es os s ar er ir ado ada ados adas ido ida am em ando ou ao oes acao acoes amento",
  },
  spanish: {
    letters: /[ñáíóú]/,
    glue: `los las una unos pero cuando donde porque debe debería después están tiene corregir corrige arregla
      arreglar incorrecto correctamente esto | el la un de del al en con sin por para que se su sus lo le y o a no
      es si como cómo qué esta está este hay mal funciona problema`,
    endings: "a e o as es os s ar er ir ado ada ados adas ido ida an en ando acion aciones amiento",
  },
  turkish: {
    letters: /[ğış]/,
    glue: `bir için değil veya ama çok daha sonra gibi olarak olan neden nasıl lütfen yanlış doğru düzelt düzeltin
      sorun çalışmıyor gerekiyor olmalı | ve ile bu şu de da mi ne var yok`,
    endings: `i u a e si su in un nin nun yi yu ya ye ni nu na ne da de ta te dan den tan ten nda nde daki deki taki
      teki la le lar ler lari leri larin lerin larda lerde ini unu inin unun sini sinin ma me mak mek ir ar er iyor
      uyor miyor muyor nmiyor niyor ilmiyor ilir nir r`,
  },
  vietnamese: {
    letters: /[ơưđ\u1ea0-\u1ef9]/,
    glue: `không của được nhưng những trong khi với này hãy các một như nếu hoặc phải sửa đúng | là và bị đã sẽ thì
      cho sai`,
    endings: "",
  },
};

const MAX_WORDS = 400;
/** Such as DER and EST. */
const ACRONYM = /^[A-Z]{2,}$/;
let languages: readonly (Language & Pick<Entry, "letters"> & { readonly telling: ReadonlySet<string> })[] | undefined;

/** The language of some prose; undefined for English, and for any that is not listed here. */
export function detectLanguage(prose: string): Language | undefined {
  languages ??= Object.values(TABLE).map(({ glue, endings, letters, compounds = false }) => ({
    glue: spellingsIn(glue),
    telling: spellingsIn(glue.split("|")[0]),
    endings: endings.match(/\w+/g) ?? [],
    letters,
    compounds,
  }));
  const pieces = prose.split(/[\s,;:!?¿¡]+|\.(?!\S)/, MAX_WORDS).filter((word) => !ACRONYM.test(word));
  const words = [...new Set(pieces.map((word) => word.toLowerCase()))].filter((word) => /^[a-zß-ɏḀ-ỹ]+$/.test(word));
  const [english, others] = [words.filter(isStopWord), words.filter((word) => !isStopWord(word))];
  const scores = languages.map(({ glue, telling, letters }) => {
    const isOwn = (word: string): boolean => glue.has(word) || !!letters?.test(word);
    const own = others.filter(isOwn);
    const told = own.filter((word) => !isAscii(word) || (telling.has(word) && word.length > 3)).length;
    const lead = own.length - english.filter((word) => !glue.has(word)).length;
    return lead > (told > 0 ? 0 : 1) ? words.filter(isOwn).length + told : 0;
  });
  const best = Math.max(...scores);
  return best > 0 ? languages[scores.indexOf(best)] : undefined;
}

/** Quotations and code stay as they are. */
export function withoutGlue(prose: string, { glue }: Language): string {
  return prose.replace(
    /`[^`\n]+`|"[^"\n]+"|(?<![^\s'’¿¡(])[A-Za-zÀ-ɏḀ-ỹ]+(?=[\s,;:!?'’)]|\.(?!\S)|$)/g,
    (word) => glue.has(word.toLowerCase()) && !ACRONYM.test(word) ? "" : word,
  );
}

function spellingsIn(list: string): Set<string> {
  return new Set(`${list} ${withoutAccents(list)}`.match(/[^\s|]+/g));
}
