#include "shader/assemble/shadertoy.h"

#include "shader/assemble/zeroing.h"

/* As on Shadertoy, main() comes first, where the shader's macros cannot change it. Shadertoy also
 * defines HW_PERFORMANCE, and shaders take their cheaper paths when it is 0. */
#define PROLOGUE                                                 \
  "#define HW_PERFORMANCE 0\n"                                   \
  "void glfx_image (inout vec4 glfx_result, vec2 glfx_place);\n" \
  "void main () {\n"                                             \
  "vec4 glfx_result = vec4 (0.0);\n"                             \
  "glfx_image (glfx_result, gl_FragCoord.xy);\n"                 \
  "gl_FragColor = vec4 (glfx_result.rgb, %s);\n}\n"

/* A shader may add to its result before it has written it, and counts on that being zero. So this
 * turns the "out" of the function mainImage into "inout", and sets @has_function if there is one.
 * While a macro called mainImage is defined, a function of that name is really another one, and is
 * left alone. */
static GlfxCode *
pass_result_in (const GlfxCode *code, gboolean *has_function)
{
  static const gchar *const renames[] = { "out", "inout", NULL };
  GlfxCode *result = glfx_code_new ();
  gboolean is_macro = FALSE;
  guint n_copied = 0;

  for (guint i = 0; i + 3 < code->tokens->len; i++) {
    const GlfxToken *token = glfx_code_token (code, i);

    if (!glfx_token_is (token + 1, "mainImage"))
      continue;
    if (token->in_directive &&
        (glfx_token_is (token, "define") || glfx_token_is (token, "undef"))) {
      is_macro = glfx_token_is (token, "define");
    } else if ((!is_macro || token->in_directive) && n_copied <= i + 3) {
      *has_function |= glfx_token_is (token, "void");
      glfx_code_copy (result, code, n_copied, i + 3);
      glfx_code_copy_renamed (result, code, i + 3, n_copied = i + 4, renames);
    }
  }
  glfx_code_copy (result, code, n_copied, code->tokens->len);
  return glfx_code_seal (result);
}

GlfxCode *
glfx_shadertoy_adapt (const GlfxCode *code, gboolean keeps_alpha)
{
  gboolean has_function = FALSE;
  g_autoptr (GlfxCode) passing = pass_result_in (code, &has_function);
  GlfxCode *result = glfx_code_new ();

  glfx_code_add (result, PROLOGUE, keeps_alpha ? "glfx_result.a" : "1.0");

  g_autofree gchar *zeroing = glfx_copy_zeroed (result, passing);
  glfx_code_add (result,
      "%svoid glfx_image (inout vec4 glfx_result, vec2 glfx_place) {\n"
      "%smainImage (glfx_result, glfx_place);\n}\n",
      has_function ? "#undef mainImage\n" : "", zeroing);
  return glfx_code_seal (result);
}
