package dev.weir.core.macro;

import dev.weir.core.config.Node;
import dev.weir.core.sql.SqlTokens;
import dev.weir.core.sql.SqlTokens.Kind;
import java.util.regex.Pattern;

/** Refuses SQL that still has dbt's Jinja, which in a string would silently count as text. */
public final class JinjaGuard {
  private JinjaGuard() {}

  public static void refuse(Node sql) {
    String text = sql.text();
    if (!text.contains("{{") && !text.contains("{%") && !text.contains("{#")) {
      return;
    }
    Pattern inCode = Pattern.compile("\\{[%#]|\\{\\{-?\\s*+(?!\\w+}[^}])[\\p{L}_]");
    Pattern inString =
        Pattern.compile(
            "\\{\\{-?\\s*+(?:(?:var|env_var|ref|source)\\s*\\(|run_started_at|invocation_id|target\\.)");
    SqlTokens tokens = SqlTokens.of(text);
    for (int at = 0; at < tokens.size(); at++) {
      SqlTokens.Token token = tokens.get(at);
      if (token.kind() == Kind.SIGN
          ? inCode.matcher(text).region(token.start(), text.length()).lookingAt()
          : inString.matcher(token.key()).find()) {
        throw sql.errorAt(
            sql.source().placeOf(token.start()),
            "this is Jinja, and Weir reads plain SQL. For {{ ref('orders') }} or {{ source(...) }}"
                + " write the table's name, and for {{ var('day') }} write ${env:DAY}. Define a"
                + " macro under 'macros' in weir.yml and call it as dollars(amount). Remove {{"
                + " config(...) }}, {% ... %} and {# ... #}.");
      }
    }
  }
}
