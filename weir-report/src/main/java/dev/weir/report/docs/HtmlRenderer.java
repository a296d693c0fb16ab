package dev.weir.report.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;

/** Renders pages. Each has its style and its script inside, so that it can be sent on by itself. */
final class HtmlRenderer {
  static final String STYLE = resource("docs.css");
  static final String SCRIPT = resource("docs.js");

  /** This policy lets a browser load nothing, and run no script but ours. */
  static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-"
          + digest(SCRIPT)
          + "'; base-uri 'none'; form-action 'none'";

  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          HtmlRenderer.class.getClassLoader(),
          HtmlRenderer.class.getPackageName());

  private HtmlRenderer() {}

  static String render(String template, Object view) {
    StringOutput html = new StringOutput();
    TEMPLATES.render(template + ".jte", Map.of("view", view), html);
    return html.toString();
  }

  private static String resource(String name) {
    try (InputStream text = requireNonNull(HtmlRenderer.class.getResourceAsStream(name))) {
      // A browser hashes the script with its line ends made uniform.
      return new String(text.readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String digest(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java has SHA-256", e);
    }
  }
}
