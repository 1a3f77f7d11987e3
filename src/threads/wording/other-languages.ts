// The same for other languages, a line each. In one that is not here, the question mark alone decides.

/** A `*` stands for the rest of a word, and a `_` for a space. */
const anyOf = (list: string): string =>
  `(?:${list.trim().split(/\s+/).join("|").replaceAll("*", "\\p{L}*").replaceAll("_", " ")})`;
const opening = (list: string): string => `^${anyOf(list)}(?![\\p{L}\\p{N}_])`;
const anywhere = (list: string): string => `(?<!\\p{L})${anyOf(list)}(?!\\p{L})`;
const either = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "u");

export const FILLERS: RegExp = new RegExp(
  `^[¿¡]?(?:${anyOf("und jetzt ja danke et alors oui merci y ahora sí gracias e agora sim а и теперь да")}[ ,]+)*`,
  "u",
);

export const TELL: RegExp = either(
  anywhere(`
    erklär* beschreib* zeig*_mir sag*_mir mir_sagen mir_zeigen
    expliqu* décri[sr]* résum[e]z? dis-moi montre-moi me_dire
    expl[ií]ca(?:r|me|rme)? descr[ií]beme describir dime decirme muéstrame
    descreva me_dizer me_diga mostre-me
    spieg* descriv* dimmi dirmi
    leg_uit uitleggen
    wyjaśni* opisz
    объясн* расскаж* рассказать опиши* покажи* подскаж* поясн*
    açıkla* anlat*
    jelaskan giải_thích`),
  anyOf("解释 解釋 说明一下 介绍 讲讲 告诉我 总结 説明して 説明を 教えて 설명해 알려 اشرح समझा"),
);

export const QUESTION: RegExp = either(
  opening(`
    warum wieso weshalb wie wo wozu wofür woher wer welche* gibt_es
    pourquoi comment_(?:est|fonctionne|marche|faire) où quel(?:le)?s? combien qu'est-ce que_fait à_quoi
    por_qué qué cómo dónde cuál* cuándo cuánt* quién para_qué
    por_que o_que onde qual quais como_funciona
    perché cosa che_cosa dove come_funziona
    waarom hoe wat waar welke
    dlaczego jak gdzie czy który
    почему зачем как где что_делает что_такое как(?:ой|ая|ие|ое) сколько чому
    neden nasıl
    mengapa bagaimana apa tại_sao
    لماذا كيف أين ماذا`),
  anyOf(
    "为什么 為什麼 什么 什麼 怎么 怎麼 如何 哪里 哪个 哪些 なぜ どうして どこ どのよう どうやって とは[?？]?$ 어디 어떻게 무엇 뭐 ^왜 क्यों कैसे कहाँ",
  ),
);

/** Asks for a change, with a question mark too. */
export const REQUEST: RegExp = either(
  opening(`
    kannst_du könntest_du können_sie könnten_sie würdest_du bitte
    peux-tu pourrais-tu pouvez-vous pourriez-vous tu_peux est-ce_que_tu_peux
    puedes podrías podés por_favor
    você_pode você_poderia poderia podes
    puoi potresti
    kun_je kan_je zou_je
    можешь можете мог_бы пожалуйста можеш
    bisakah tolong`),
  anywhere("możesz m[iıuü]s[iıuü]n(?:[iıuü]z)?"),
  anyOf(`
    帮我 幫我 ^请(?!问) ^你?(?:能不能|能否|可不可以|可以|能).{0,40}(?:添加|加上|加一|修复|修改|改成|删除|实现|重构)
    てくれ てもらえ てください ていただけ お願い
    줘 주세요 줄래 줄_수 주실 주시겠`),
);

/** Orders a change, unless it has a question mark. */
export const CHANGE: RegExp = either(
  opening(`
    füge? behebe? ändere entferne mache? benenne schreibe? repariere korrigiere
    ajoute[z]? corrige[z]? modifie[z]? supprime[z]? renomme[z]? fais
    añade agrega arregla cambia elimina haz(?:lo)?
    adicione corrija altere remova faça
    aggiungi correggi rimuovi
    voeg dodaj napraw popraw
    добав* исправ* измени* удали* сделай* переименуй* почини*`),
  anyOf("^(?:添加|修复|修改|删除|实现|重构|把) (?:修正|追加|削除|変更|実装|直)して[。.]?$"),
);

export const QUESTION_ENDING: RegExp = either(`${anyOf("吗 嗎 呢 ですか ますか のか 나요 까요 니까 인가요")}[。.]?$`);
