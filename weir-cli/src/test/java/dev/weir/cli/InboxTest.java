package dev.weir.cli;

import dev.weir.pipeline.fixture.PipelineProject;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A table {@code t} of ids and values, which takes every file in its inbox. */
public abstract class InboxTest {
  protected PipelineProject project;

  @BeforeEach
  protected void start(@TempDir Path folder) {
    project = new PipelineProject(folder);
    project.write("weir.yml", "");
  }

  protected void contract(String load, String... more) {
    project.contract(
        "t",
        "from:\n  files: in/**\n"
            + String.join("\n", more)
            + "\nload: "
            + load
            + (load.equals("merge") ? "\nkey: id" : "")
            + "\ncolumns: {id: int, v: int}\n");
  }

  /** The rows are separated by spaces. */
  protected Path send(String path, String rows) {
    return project.write("in/" + path, ("id,v " + rows).strip().replace(' ', '\n') + "\n");
  }

  protected void load(String path, String rows) {
    send(path, rows);
    project.run(0);
  }

  protected void move(String from, String to) throws IOException {
    Path target = project.root().resolve("in/" + to);
    Files.createDirectories(target.getParent());
    Files.move(project.root().resolve("in/" + from), target);
  }

  protected void assertTable(String rows) {
    assertThat(String.join(" ", project.rows("select id, v from t order by all")).replace('|', ','))
        .isEqualTo(rows);
  }

  /** Also after a replay, which must come to the same table. */
  protected void assertLastingTable(String rows) {
    assertTable(rows);
    project.replay("t").exits(0);
    assertTable(rows);
  }
}
