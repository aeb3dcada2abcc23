#include "vision/screen/secrets.h"

/* A digit, or a letter that is read in its place. */
#define DIGIT "[0-9OoDQ@BSsIlitZzgq|]"
#define DOT " ?[.,] ?"
#define DOMAIN_END "(?:com|org|net|edu|gov|io|dev)\\b"

#define EMAIL                                                                                     \
  "(?:[\\w+%-]+(?:\\. | (?=\\.))){0,3}"                                                           \
  "[\\w.+%-]+(?: ?[@©®] ?[\\w-]+(?: ?[.,][\\w-]{2,}|[.,] (?=(?:[\\w-]+" DOT "){0,2}" DOMAIN_END   \
  ")[\\w-]+)+"                                                                                    \
  "|[@©®][\\w-]{3,}?" DOMAIN_END "|(?<=[a-z0-9])(?:[GQ&€¢(]|\\([ad])[a-z][\\w.-]*" DOT DOMAIN_END \
  ")"
/* An IPv4 address with all its dots, or with some lost or misread, and then an IPv6 address. An
 * amount of money such as 1,234,567.89 is excluded. */
#define IP                                                                                         \
  "(?<![A-Za-z]{2})(?!\\d{1,3}(?:,\\d{3})+\\.\\d\\d\\b)(?=[^ ]*\\d)(?:" DIGIT "{1,4}(?:" DOT DIGIT \
  "{1,4}){3,}"                                                                                     \
  "|(?=[^ ]*\\d{4})\\d{1,6}(?:\\.\\d{1,6}){2}|\\d{1,3}(?:[. "                                      \
  ":-]\\d{1,3}){3}(?<=\\.\\d|\\.\\d\\d|\\.\\d{3})"                                                 \
  "|(?:[0-9a-fA-FOl@]{1,5}::? ?){3,}[0-9a-fA-FOl@]+|\\b[0-9a-f]{4}::[0-9a-f:]+)"
#define CARD "(?:" DIGIT "[ -]?){12,}" DIGIT
/* The starts of the tokens of well-known services, and the values of variables named as secrets. */
#define KEY                                                                                        \
  "(?<![A-Za-z])(?:[spr]k[-_ ](?:live|test|proj|ant)|sk-|gh[pousr]_|github_pat|glpat-|xox[abprs]-" \
  "|A[KS][I1l]A|A[I1l]za|ey[JI]|hf_|npm_|pypi-|whsec_|ya29\\.)[^ ]{8,}"                            \
  "|(?:KEY|TOKEN|SECRET|PASSWORD) ?= ?\\K[^ ]{8,}(?: [^ a-z]*[a-z]?[A-Z][^ ]*)*"

enum {
  /* The least length of a token that counts as a key only because it looks random. */
  MIN_KEY_LENGTH = 16,
  /* One letter in so many of a word may be misread. */
  LETTERS_PER_ERROR = 5,
  MAX_WORDS_LENGTH = 16384,
};
/* Text looks random if this fraction of its characters change from small to capital, or between
 * letter and digit. In random letters and digits, over 0.4 do. */
#define RANDOM_CHANGES 0.23
/* Text also looks random if under this fraction of its letters are vowels. Words have about 0.4. */
#define RANDOM_VOWELS 0.2

const gchar *const glfx_secret_labels[GLFX_N_SECRETS] = { "email", "ip", "card", "key", "words",
  "pattern" };

struct GlfxRules {
  /* NULL for a kind that has none. */
  GRegex *expressions[GLFX_N_SECRETS];
  /* A GArray of Letter for each of the user's words. */
  GPtrArray *words;
};

typedef struct {
  gunichar folded;
  /* The letter's offset in its text, in bytes. */
  gsize start;
  gboolean has_accent;
} Letter;

/* Returns @text as an array of Letter: without case, accents, spaces or punctuation, and with one
 * letter for all that look alike. */
static GArray *
fold (const gchar *text)
{
  static const gchar alike[] = "0q@1il|!5$8", meant[] = "oqoiiiiissb";
  GArray *letters = g_array_new (FALSE, FALSE, sizeof (Letter));

  for (const gchar *at = text; *at; at = g_utf8_next_char (at)) {
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    const gboolean has_accent =
        g_unichar_fully_decompose (g_utf8_get_char (at), TRUE, parts, G_N_ELEMENTS (parts)) > 1;
    const gunichar plain = g_unichar_tolower (parts[0]);
    const gchar *twin = plain < 0x80 ? strchr (alike, (gchar) plain) : NULL;
    if (twin || g_unichar_isalnum (plain))
      g_array_append_vals (letters,
          &(Letter){ twin ? (gunichar) meant[twin - alike] : plain, at - text,
              has_accent && plain < 0x80 },
          1);
  }
  return letters;
}

static gboolean
take_words (GlfxRules *self, const gchar *words, GError **error)
{
  g_auto (GStrv) list = g_utf8_validate (words, -1, NULL) && strlen (words) <= MAX_WORDS_LENGTH
      ? g_strsplit_set (words, ",\n", -1)
      : NULL;

  for (gchar **word = list; word && *word; word++) {
    g_autoptr (GArray) letters = fold (*word);

    if (letters->len > 0)
      g_ptr_array_add (self->words, g_steal_pointer (&letters));
  }
  if (self->words->len == 0)
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "words of glfxtext must be names or words with commas between, in at most %d bytes of "
        "UTF-8",
        MAX_WORDS_LENGTH);
  return self->words->len > 0;
}

static gboolean
take_pattern (GlfxRules *self, const gchar *pattern, GError **error)
{
  g_autoptr (GError) fault = NULL;

  self->expressions[GLFX_SECRET_PATTERN] =
      g_regex_new (pattern, G_REGEX_CASELESS, G_REGEX_MATCH_NOTEMPTY, &fault);
  if (fault || !*pattern)
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "pattern of glfxtext is no regular expression: %s", fault ? fault->message : "it is empty");
  return !fault && *pattern;
}

GlfxRules *
glfx_rules_new (const gchar *words, const gchar *pattern, GError **error)
{
  static const gchar *const sources[] = { EMAIL, IP, CARD, KEY };
  GlfxRules *self = g_new0 (GlfxRules, 1);

  self->words = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (gsize kind = 0; kind < G_N_ELEMENTS (sources); kind++)
    self->expressions[kind] = g_regex_new (sources[kind], 0, 0, NULL);
  if ((words && !take_words (self, words, error)) ||
      (pattern && !take_pattern (self, pattern, error)))
    g_clear_pointer (&self, glfx_rules_free);
  return self;
}

void
glfx_rules_free (GlfxRules *self)
{
  for (GlfxSecretKind kind = 0; kind < GLFX_N_SECRETS; kind++)
    g_clear_pointer (&self->expressions[kind], g_regex_unref);
  g_ptr_array_unref (self->words);
  g_free (self);
}

gboolean
glfx_rules_seek (const GlfxRules *self, GlfxSecretKind kind)
{
  return kind == GLFX_SECRET_WORDS ? self->words->len > 0 : self->expressions[kind] != NULL;
}

/* Letters may stand in for digits, but most must be digits. */
static gboolean
is_mostly_digits (const gchar *line, GlfxSecret secret)
{
  gint balance = 0;

  for (gsize i = secret.start; i < secret.end; i++)
    balance += g_ascii_isdigit (line[i]) ? 1 : g_ascii_isalpha (line[i]) ? -2 : 0;
  return balance > 0 ||
      (secret.kind == GLFX_SECRET_IP &&
          memchr (line + secret.start, ':', secret.end - secret.start));
}

static void
find_matches (const GRegex *expression, GlfxSecretKind kind, const gchar *line, GArray *secrets)
{
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (expression, line, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    gint start, end;

    g_match_info_fetch_pos (match, 0, &start, &end);

    const GlfxSecret secret = { kind, start, end };
    if ((kind != GLFX_SECRET_IP && kind != GLFX_SECRET_CARD) || is_mostly_digits (line, secret))
      g_array_append_val (secrets, secret);
  }
}

typedef struct {
  gint n_characters, n_changes, n_letters, n_vowels;
  /* Small letters that follow two others, as most do in words. */
  gint n_wordlike;
} Tally;

static Tally
count_kinds (const gchar *start, const gchar *end)
{
  Tally tally = { 0 };

  for (const gchar *at = start; at < end; at++) {
    const gchar last = at > start ? at[-1] : ' ';

    tally.n_characters += g_ascii_isalnum (*at);
    tally.n_letters += g_ascii_isalpha (*at);
    tally.n_vowels += strchr ("aeiouyAEIOUY", *at) != NULL;
    tally.n_wordlike += at > start + 1 && g_ascii_islower (*at) && g_ascii_islower (last) &&
        g_ascii_islower (at[-2]);
    /* A zero is often read as @. */
    tally.n_changes += (g_ascii_islower (last) && g_ascii_isupper (*at)) ||
        (g_ascii_isalpha (last) && (g_ascii_isdigit (*at) || *at == '@')) ||
        (g_ascii_isdigit (last) && g_ascii_isalpha (*at));
  }
  return tally;
}

static gboolean
is_random (Tally tally)
{
  /* Names in camelCase change kind as often, but have long runs of small letters and few digits. */
  if (4 * tally.n_wordlike >= tally.n_characters && tally.n_characters - tally.n_letters < 3 &&
      tally.n_vowels >= RANDOM_VOWELS * tally.n_letters)
    return FALSE;
  return tally.n_changes >= RANDOM_CHANGES * tally.n_characters ||
      (tally.n_changes > 0 && 2 * tally.n_letters > tally.n_characters &&
          tally.n_vowels < RANDOM_VOWELS * tally.n_letters);
}

/* Any stretch of a token may be the random part, as of a URL or of NAME=VALUE. */
static gboolean
has_random_stretch (const gchar *start, const gchar *end, gint length)
{
  for (const gchar *at = start; at + length <= end; at++) {
    const Tally tally = count_kinds (at, at + length);

    if (tally.n_characters >= length - 2 && is_random (tally))
      return TRUE;
  }
  return FALSE;
}

/* Tesseract often breaks a key in pieces, so its neighbours go with it unless they are words. */
static void
find_random_tokens (const gchar *line, GArray *secrets)
{
  const gchar *first = NULL, *last = NULL;

  for (const gchar *at = line, *end; at <= line + strlen (line); at = end + 1) {
    end = at + strcspn (at, " ");

    const Tally tally = count_kinds (at, end);
    const gboolean is_name = tally.n_letters == end - at && tally.n_letters >= MIN_KEY_LENGTH &&
        3 * tally.n_wordlike >= tally.n_letters;
    const gboolean is_piece = tally.n_characters > 0 && !is_name &&
        (tally.n_changes > 0 || tally.n_letters < tally.n_characters ||
            tally.n_vowels < RANDOM_VOWELS * tally.n_letters || (first && tally.n_characters <= 2));
    first = is_piece && !first ? at : first;
    last = is_piece ? end : last;
    if (first && (!is_piece || !*end)) {
      if (has_random_stretch (first, last, MIN_KEY_LENGTH + 2))
        g_array_append_vals (
            secrets, &(GlfxSecret){ GLFX_SECRET_KEY, first - line, last - line }, 1);
      first = NULL;
    }
  }
}

/* Sellers' algorithm: the edit distance from the word to the best stretch that ends at each letter.
 * An accented letter matches any one or two, since a model of English reads ñ as fi. */
static void
find_word (const GArray *word, const GArray *line, GArray *secrets)
{
  const guint n = word->len + 1;
  g_autofree guint *columns = g_new0 (guint, 3 * (gsize) n);
  guint n_plain = 0;

  for (guint i = 1; i < n; i++) {
    columns[n + i] = columns[2 * n + i] = i;
    n_plain += !g_array_index (word, Letter, i - 1).has_accent;
  }

  const guint allowed = n_plain / LETTERS_PER_ERROR;
  for (guint at = 0; at < line->len; at++) {
    const Letter *letter = &g_array_index (line, Letter, at);
    guint *distances = &columns[(gsize) (at % 3) * n];
    const guint *last = &columns[(gsize) ((at + 2) % 3) * n],
                *earlier = &columns[(gsize) ((at + 1) % 3) * n];

    for (guint i = 1; i < n; i++) {
      const Letter *wanted = &g_array_index (word, Letter, i - 1);
      const guint replaced = wanted->has_accent && 2 * n_plain >= word->len
          ? MIN (last[i - 1], earlier[i - 1])
          : last[i - 1] + (wanted->folded != letter->folded);

      distances[i] = MIN (replaced, MIN (last[i], distances[i - 1]) + 1);
    }
    if (distances[word->len] <= allowed)
      g_array_append_vals (secrets,
          &(GlfxSecret){ GLFX_SECRET_WORDS,
              g_array_index (line, Letter, MAX (at + 1, word->len) - word->len).start,
              letter->start + 1 },
          1);
  }
}

/* Drops the spaces beside punctuation, and makes what looks like both a letter and a digit the same
 * kind as its neighbours. @origins gets the place in @line of each byte. */
static gchar *
respell (const gchar *line, gsize *origins)
{
  static const gchar as_digits[] = "0@158", to_letters[] = "OOlSB";
  static const gchar as_letters[] = "Oo@lISB", to_digits[] = "0001158";
  GString *copy = g_string_new (NULL);

  for (gsize i = 0; line[i]; i++) {
    const gchar before = line[i > 0 ? i - 1 : i + 1], after = line[i + 1];
    const gboolean by_letter = g_ascii_isalpha (before) || g_ascii_isalpha (after);
    const gboolean by_digit = g_ascii_isdigit (before) || g_ascii_isdigit (after);
    const gchar *from = by_letter ? as_digits : as_letters, *twin = strchr (from, line[i]);

    if (line[i] == ' ' && (g_ascii_ispunct (before) || g_ascii_ispunct (after)))
      continue;
    origins[copy->len] = i;
    g_string_append_len (copy,
        twin && by_letter != by_digit ? &(by_letter ? to_letters : to_digits)[twin - from]
                                      : &line[i],
        1);
  }
  return g_string_free (copy, FALSE);
}

/* A user's pattern does not allow for misread characters as the built-in ones do, so it is also
 * matched against a corrected copy of the line. */
static void
find_respelt (const GRegex *pattern, const gchar *line, GArray *secrets)
{
  g_autofree gsize *origins = g_new0 (gsize, strlen (line) + 1);
  g_autofree gchar *respelt = respell (line, origins);
  guint i = secrets->len;

  for (find_matches (pattern, GLFX_SECRET_PATTERN, respelt, secrets); i < secrets->len; i++) {
    GlfxSecret *secret = &g_array_index (secrets, GlfxSecret, i);

    secret->start = origins[secret->start];
    secret->end = origins[MAX (secret->end, 1) - 1] + 1;
  }
}

GArray *
glfx_rules_apply (const GlfxRules *self, const gchar *line)
{
  GArray *secrets = g_array_new (FALSE, FALSE, sizeof (GlfxSecret));
  g_autoptr (GArray) letters = fold (line);

  for (GlfxSecretKind kind = 0; kind < GLFX_N_SECRETS; kind++) {
    if (self->expressions[kind])
      find_matches (self->expressions[kind], kind, line, secrets);
  }
  if (self->expressions[GLFX_SECRET_PATTERN])
    find_respelt (self->expressions[GLFX_SECRET_PATTERN], line, secrets);
  find_random_tokens (line, secrets);
  for (guint i = 0; i < self->words->len; i++)
    find_word (self->words->pdata[i], letters, secrets);
  return secrets;
}
