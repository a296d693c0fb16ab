package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.analysis.profile.NewProject;
import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.profile.DraftedTable;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangingFeedDraftTest {
  @TempDir Path folder;
  private PipelineProject project;
  private final List<String> warnings = new ArrayList<>();

  @BeforeEach
  void createProject() {
    project = new PipelineProject(folder);
  }

  private List<DraftedTable> init() throws IOException {
    project.write("weir.yml", "");
    EngineSettings engine = project.settings().engine();
    Files.delete(folder.resolve("weir.yml"));
    return NewProject.create(folder, false, engine, warnings::add).drafted();
  }

  @Test
  void filesOfEveryLayoutLoadAsOneTableWithTheirDate() throws IOException {
    String old = "Province/State,Last Update,Confirmed";
    String wide = "FIPS,Province_State,Last_Update,Lat,Long_,Confirmed";
    project.write("daily/01-22-2020.csv", "\uFEFF" + old + "\nA,1/22/2020 17:00,1\n");
    project.write("daily/02-01-2020.csv", old + "\nA,2/1/20 9:05,2\n");
    project.write(
        "daily/03-01-2020.csv", old + ",Latitude,Longitude\nA,2020-03-01T10:00:00,3,1.5,-2.5\n");
    project.write(
        "daily/05-29-2020.csv",
        wide
            + ",Incidence_Rate,Case-Fatality_Ratio\n"
            + "7,A,2020-05-29 10:00:00,1.5,-2.5,4,0.25,0.75\n");
    project.write(
        "daily/01-14-2021.csv",
        wide
            + ",Incident_Rate,Case_Fatality_Ratio\n"
            + "7,A,2021-01-14 10:00:00,1.5,-2.5,5,0.35,#DIV/0!\n");

    assertThat(init())
        .singleElement()
        .extracting(DraftedTable::contract)
        .asString()
        .contains("aliases: [Incidence_Rate]  # review");
    project.run(0);

    assertThat(
            project.rows(
                "select concat_ws('|', file_date, FIPS, Province_State, Last_Update, Lat::double,"
                    + " Long_::double, Confirmed, Incident_Rate, Case_Fatality_Ratio + 0) from"
                    + " daily order by file_date"))
        .containsExactly(
            "2020-01-22|A|2020-01-22 17:00:00|1",
            "2020-02-01|A|2020-02-01 09:05:00|2",
            "2020-03-01|A|2020-03-01 10:00:00|1.5|-2.5|3",
            "2020-05-29|7|A|2020-05-29 10:00:00|1.5|-2.5|4|0.25|0.75",
            "2021-01-14|7|A|2021-01-14 10:00:00|1.5|-2.5|5|0.35");
  }

  @Test
  void columnsOfOneFileOrOfAnotherUnitAreNoAliases() throws IOException {
    project.write("a_2026-01-01.csv", "id,site,kind,qty,weight_lb\n1,x,k,2,3\n");
    project.write("a_2026-01-02.csv", "id,site,kind,qty,quantity,weight_kg\n2,x,k,2,2,3\n");
    project.write("a_2026-01-03.csv", "id,site,kind,quantity,weight_kg\n3,x,k,2,3\n");

    assertThat(init().get(0).contract())
        .doesNotContain("aliases")
        .contains("  qty:", "  weight_lb:");
    project.run(0);
  }

  @Test
  void unrelatedFilesStayApart() throws IOException {
    project.write("sheet_1.csv", "id,city,price\n1,a,2\n");
    project.write("sheet_2.csv", "id,city,stock\n1,a,2\n");
    project.write("2026-01-01.csv", "id,colour,size\n1,red,2\n");
    project.write("2026-01-02.csv", "id,town,street\n1,a,b\n");

    assertThat(init()).extracting(DraftedTable::table).containsExactly("sheet_1", "sheet_2");
    assertThat(warnings).singleElement().asString().contains("too few in common");
  }

  @Test
  void takesWhatTheReaderAndTheFoldersShow() throws IOException {
    project.write("bare.csv", "1,2026-01-01,2.5\n2,2026-01-02,3.5\n3,2026-01-03,4.5\n");
    for (int day = 1; day <= 2; day++) {
      project.write("clicks/day=" + day + "/part-0.csv", "page,n\na," + day + "\n");
      project.write("clicks/day=" + day + "/part-1.csv", "page,n\nb," + day + "\n");
      project.write("clicks/day=" + day + "/_SUCCESS", "");
    }

    assertThat(Lists.join("", init(), DraftedTable::contract))
        .contains("header: false", "delivery: folder");
    project.run(0);

    assertThat(project.rows("select count(*) from bare")).containsExactly("3");
    assertThat(project.rows("select concat(day, page) from clicks order by 1"))
        .containsExactly("1a", "1b", "2a", "2b");
  }

  @Test
  void aFolderThatHasMoreThanADateIsNotTakenForOne() throws IOException {
    project.write("stock/2026-03-01_0900/stock.csv", "item,n\na,1\n");
    project.write("stock/2026-03-02_0915/stock.csv", "item,n\nb,2\n");
    init();
    project.run(0);
    assertThat(project.rows("select item from stock order by 1")).containsExactly("a", "b");
  }

  @Test
  void aDateIsTakenFromItsOwnPlaceInTheName() throws IOException {
    project.write("stock_202604010900_20260301.csv", "item,n\na,1\n");
    project.write("stock_202604020900_20260302.csv", "item,n\nb,2\n");
    assertThat(init().get(0).contract()).contains("_{file_date}.csv");
  }
}
