package dev.weir.report.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.result.ProjectStatus;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** Writes where a project stands as one web page, which loads nothing and runs no script. */
public final class DataDocs {
  private DataDocs() {}

  /** Writes {@code folder/index.html} and returns it. Readers see the old page or the new one. */
  public static Path write(ProjectStatus status, Path folder) {
    Path page = folder.resolve("index.html");
    try {
      byte[] html = render(status).getBytes(UTF_8);
      Path draft = Files.createTempFile(Files.createDirectories(folder), ".index-", ".tmp");
      try {
        Files.move(Files.write(draft, html), page, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Scratch.deleteTree(draft);
      }
      return page;
    } catch (IOException e) {
      throw WeirException.cannot("write " + page, e);
    }
  }

  private static String render(ProjectStatus status) throws IOException {
    StringOutput html = new StringOutput();
    TemplateEngine.createPrecompiled(
            null,
            ContentType.Html,
            DataDocs.class.getClassLoader(),
            DataDocs.class.getPackageName())
        .render("page.jte", Map.of("status", status, "stylesheet", stylesheet()), html);
    return html.toString();
  }

  private static String stylesheet() throws IOException {
    try (InputStream css = requireNonNull(DataDocs.class.getResourceAsStream("docs.css"))) {
      return new String(css.readAllBytes(), UTF_8);
    }
  }
}
