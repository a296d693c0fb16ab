package dev.weir.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** The README or a page of the docs, rendered. Its path starts at the repository's root. */
record ManualPage(Path path, Document html) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** A code block. Its language is empty if it is indented. */
  record Block(String language, String text) {
    boolean isShell() {
      return List.of("", "sh", "bash").contains(language);
    }

    /** An indented line continues the one before. */
    List<String> commands() {
      return text.replace("\\\n", "")
          .replaceAll("\n +", " ")
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    }
  }

  static Stream<ManualPage> all() {
    Stream<String> docs =
        Stream.of(ROOT.resolve("docs").toFile().listFiles())
            .map(File::getName)
            .filter(name -> name.endsWith(".md"))
            .sorted()
            .map(name -> "docs/" + name);
    return Stream.concat(Stream.of("README.md", "CONTRIBUTING.md", "examples/shop/README.md"), docs)
        .map(name -> read(Path.of(name)));
  }

  static ManualPage read(Path path) {
    String html =
        HtmlRenderer.builder()
            .extensions(List.of(HeadingAnchorExtension.create()))
            .build()
            .render(
                Parser.builder().build().parse(new CommandLineProject(ROOT).read(path.toString())));
    return new ManualPage(path, Jsoup.parse(html));
  }

  /** As in {@code lake}, {@code README} and {@code shop}. */
  String name() {
    return (path.startsWith("examples") ? path.getParent() : path)
        .getFileName()
        .toString()
        .replace(".md", "");
  }

  List<Block> blocks() {
    return html.select("pre > code").stream()
        .map(code -> new Block(code.className().replace("language-", ""), code.wholeText()))
        .toList();
  }

  List<String> inlineCode() {
    return html.select(":not(pre) > code").eachText();
  }

  List<String> relativeLinks() {
    return html.select("a[href], img[src]").stream()
        .map(link -> link.attr("href") + link.attr("src"))
        .filter(target -> !target.matches("[a-z]+:.*"))
        .toList();
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
