package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.s3.fixture.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands on a lake in a bucket. The tests of weir-s3 cover the rest. */
class S3CommandTest {
  private final String bucket = S3Server.newBucket();
  private final String lake = bucket + "/shop/lake";
  private CommandLineProject project;

  @BeforeEach
  void createProject(@TempDir Path temp) {
    project = new CommandLineProject(temp.resolve("project"), S3Server.environment());
    project.write("weir.yml", "lake: " + lake + "/\n");
    project.contract("orders", CommandLineProject.ORDERS);
    project.orders(1, "1,10");
  }

  private void dropCache() {
    Scratch.deleteTree(project.root().resolve("lake/cache"));
  }

  @Test
  void everyCommandWorksFromTheBucketAlone() {
    project.contract("total", "from: {sql: 'select count(*) as n from orders'}");
    project.run(0);
    dropCache();
    project.orders(2, "2,20");
    project.orders(3, "1,30");
    project.run(1).says("unique");
    Scratch.deleteTree(project.root().resolve("inbox"));

    assertThat(
            S3Server.read(
                lake
                    + "/"
                    + project.rows("select raw from quality.deliveries where delivery = 1").get(0)))
        .isEqualTo("id,amount\n1,10\n");
    assertThat(project.root().resolve("lake").toFile().list())
        .contains("catalog.db", "docs")
        .doesNotContain("raw", "tables");
    dropCache();
    assertThat(project.ids()).containsExactly("1", "2");
    assertThat(project.rows("select id from orders", 1)).containsExactly("1");
    dropCache();
    project.weir("rows", "orders", "id_unique", "--format", "csv").says("1,30");
    project.weir("status").says("blocked");
    project.weir("skip", "3").exits(0);
    dropCache();
    project.weir("replay", "orders").exits(0);
    assertThat(project.rows("select n from total")).containsExactly("2");
    dropCache();
    String suite =
        project
            .write("lines.yml", "columns: {order: {type: int, checks: [{references: orders.id}]}}")
            .toString();
    project
        .weir("check", project.write("good.csv", "order\n2\n").toString(), "--suite", suite)
        .exits(0);
    project
        .weir("check", project.write("bad.csv", "order\n3\n").toString(), "--suite", suite)
        .exits(1);
  }

  @Test
  void dataDocsArePublishedToAPrefixAndLoseWhatIsGone() throws IOException {
    project.write("weir.yml", "lake: " + lake + "\ndocs: {publish: '" + bucket + "/site'}");
    project.contract("total", "from: {sql: 'select count(*) as n from orders'}");
    S3Server.write(bucket + "/site/notes.txt", "mine");
    assertThat(project.run(0).err()).isEmpty();
    project.orders(2, "2,20");
    project.run(0);
    assertThat(S3Server.read(bucket + "/site/runs/2.html")).contains("Release 2 was published");
    Files.delete(project.root().resolve("tables/total.yml"));
    project.weir("docs").exits(0).says("Published: " + bucket + "/site/index.html");
    assertThat(S3Server.under(bucket + "/site/"))
        .containsExactlyInAnyOrder(
            "index.html",
            "runs.html",
            "runs/1.html",
            "runs/2.html",
            "tables/orders.html",
            "notes.txt",
            "weir-docs.txt");
  }
}
