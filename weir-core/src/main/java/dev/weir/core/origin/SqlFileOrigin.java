package dev.weir.core.origin;

import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.FileNames;
import dev.weir.core.sql.SqlTokens;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Reads {@code from: sql_file}. The file's text takes the place of {@code sql} before the contract
 * is read, so that nothing else can tell the two apart.
 */
public final class SqlFileOrigin implements OriginType {
  public static final String KEY = "sql_file";

  @Override
  public List<Key> keys() {
    return List.of(
        new Key(
            KEY,
            Value.TEXT,
            "A file with the query that builds this table, a product. Its path starts at the"
                + " contract's folder."),
        Product.ALIGN);
  }

  @Override
  public Origin configure(Node from) {
    return new UnreadQuery(from.require(KEY), from.oneOrMore("align"));
  }

  /** Returns the file that a contract names, which may not exist. */
  public static Optional<Path> fileOf(Node root, Path contract) {
    return root.get("from")
        .filter(from -> !from.has("sql"))
        .flatMap(from -> from.get(KEY))
        .map(
            path ->
                contract.resolveSibling(
                    FileNames.path(path.text())
                        .orElseThrow(() -> path.expected("the path of a file"))));
  }

  /**
   * Returns a contract, which errors call {@code name}, with its file's query under {@code sql}.
   * Variables are filled in both in the path and in the query.
   */
  public static Node inline(
      Node written, Path contract, String name, UnaryOperator<Node> withVariables) {
    Node root = withVariables.apply(written);
    Path file = fileOf(root, contract).orElse(null);
    if (file == null) {
      return root;
    }
    Node path = root.require("from").require(KEY);
    String shown = FileNames.of(Path.of(name).resolveSibling(path.text()).normalize());
    if (!Files.isRegularFile(file)) {
      throw path.error(
          "there is no file %s. The path of 'sql_file' starts at the contract's folder.", shown);
    }
    // YAML reads every line ending as a line feed too.
    String text =
        ConfigFile.read(file, shown).replaceFirst("\\A\uFEFF", "").replaceAll("\r\n?", "\n");
    if (SqlTokens.of(text).sizeWithoutEnding() == 0) {
      throw WeirException.invalidAt(shown, "the file has no query. Write one SELECT in it.");
    }
    return withVariables.apply(
        written.changing("from", keys -> keys.replacing(KEY, "sql", Node.file(shown, text))));
  }

  /** Stands for the query in a command that builds nothing, and so does not need the file. */
  private record UnreadQuery(Node path, List<Node> aligned) implements Product {
    @Override
    public Declaration declaration() {
      return new Declaration(KEY, path);
    }

    @Override
    public List<String> inputs(Engine engine, Set<String> known) {
      throw unread();
    }

    @Override
    public Dataset build(EngineSession session, Tables tables, ProductHistory past) {
      throw unread();
    }

    private WeirException unread() {
      return path.error("'sql_file' is read only for a contract in a project's tables/.");
    }
  }
}
