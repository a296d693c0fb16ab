package dev.weir.formats.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ContractEdit;
import dev.weir.core.Names;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.table.Surroundings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvSurroundingsTest {
  private static final String HEADER = "region,year,units\n";
  private static final String ROWS = "east,2025,140\nnorth,2025,310\nsouth,2025,95\n";

  /**
   * Each letter is a line's fate: a Row, a Header row, a Total, a Note, Other table, Broken, or
   * skipped.
   */
  private static String fates(ReadOptions options, String text) {
    CsvReading reading = CsvReading.of(options, text.replace('~', '\n'));
    StringBuilder fates = new StringBuilder();
    String[] lines = text.split("[~\n]", -1);
    for (long line = 2; line <= lines.length; line++) {
      String reason = reading.reasons().get(line);
      if (reason != null) {
        fates.append(
            Arrays.stream(Surroundings.Kind.values())
                .filter(kind -> kind.reason().equals(reason))
                .map(kind -> kind.name().charAt(0))
                .findFirst()
                .orElse('B'));
      } else if (!lines[(int) line - 1].matches(",*")) {
        fates.append(reading.rows().containsKey(line) ? 'R' : '-');
      }
    }
    return fates.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ~Source: warehouse,,~Figures are not yet final.,,  | --
          ~(3 rows affected)                                 | -
          ,,~Note: counts, rounded                           | -
          ~Confidential,,                                    | N
          Source: warehouse,,                                | N
          * provisional,,~Confidential,,                     | NN
          `# end of file,,`                                  | N
          Generated 2026-03-01 by SAP,,                      | N
          End of report,,                                    | N
          Source:,warehouse,                                 | N
          Exported,2026-03-01,                               | N
          ~Note: counts, in thousands, are rounded           | N
          (3 rows)                                           | B
          ~Legend,,~E,estimate,~P,provisional,               | NOO
          ~product,since,stock~nail,2019,5~bolt,2020,7       | OOO
          ~Rows,3,                                           | T
          ~Year,2025,~Page,1,                                | NN
          Average,2025,181.67                                | T
          Average,2025,17                                    | R
          ~west,2025,~mid,2025,~far,2025,8                   | RRR
          Kaikki,,545                                        | T
          All regions,2025,545                               | T
          ,,545~Average,,181.67~Made by SAP,,                | TTN
          Alle,2025,545~~Source: warehouse,,                 | T-
          `# second part,,~west,2025,7`                      | NR
          west,,                                             | R
          west,2025,                                         | R
          west,unknown,                                      | R
          west,2025,oops                                     | R
          ,2025,7                                            | R
          ~west,2025,7~~mid,2025,8                           | RR
          ~west,2025,                                        | R
          """)
  void whatStandsBelowATableIsNoRow(String below, String fates) {
    assertThat(fates(ReadOptions.NONE, HEADER + ROWS + below)).isEqualTo("RRR" + fates);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          place,temp,rain~,°C,mm~Oslo,4,2~Rome,15,0                          | HRR
          place,temp~,°C~Oslo,4                                              | HR
          place,temp~name,degrees~Oslo,4~Rome,15~Riga,3                      | HRRR
          id,name,paid~int,varchar(20),date~1,Ann,2026-03-01                 | HR
          name,city~string,string~Ann,Oslo~Bob,Rome                          | HRR
          id,name~--,----~1,Ann~2,Bob~3,Cy                                   | HRRR
          land,sales,~,2024,2025~x,5,6~y,7,8                                 | HRR
          StartDate,Q1~Start Date,Do you cycle?~2026-03-01,yes               | HR
          who,Q1~Who?,How often?~{id:1},{id:2}~R1,daily~R2,never             | HHRR
          name,city,age~Ann,Oslo,n/a~Bob,Rome,5~Cy,Riga,6~Di,Bern,7          | RRRR
          name,city,age~Ann,Oslo,old~Bob,Rome,5~Cy,Riga,6~Di,Bern,7          | RRRR
          id,a,b~,Response,Response~1,yes,red~2,no,red~3,yes,blue           | HRRR
          id,name~,Ann~2,Bob~3,Cy                                            | RRR
          a,b,n~x,p,1~y,q,2~z,r,7~~Made by,Ann,                              | RRRN
          name,city~Ann,~Bob,Rome~Cy,                                        | RRR
          n,units~a,1~b,2~c,3                                                | RRR
          n,units~a,10~b,20~c,30                                             | RRR
          n,units~a,10~b,20~c,30~Yhdessä,60                                  | RRRT
          n,units~World,1234~a,1000~b,200~c,34                               | TRRR
          g,n,units~a,x,5~a,y,6~a,Σ,11~b,x,7~b,Σ,7~c,x,8~c,y,9~c,Σ,17~Σ,Σ,35 | RRTRTRRTT
          id,units~1,5~2,6~TRAILER,2                                         | RRT
          id~1~2~~(2 rows affected)                                          | RRN
          a,b,c~x,1,2~y,3,4~~k,v~p,1~q,2~r,3~s,4                             | RRBBBBB
          """)
  void rowsAreToldByHowTheyLookAndAddUp(String text, String fates) {
    assertThat(fates(ReadOptions.NONE, text)).isEqualTo(fates);
  }

  @Test
  void keysLetEverythingThrough() {
    String text = HEADER + ",,pieces\n" + ROWS + ",,545\n\nSource: warehouse,,";
    assertThat(fates(CsvReading.with(ReadOptions.NONE, "notes", "data", "totals", "data"), text))
        .isEqualTo("RRRRRR");
    assertThat(fates(CsvReading.with(ReadOptions.NONE, "totals", "data"), text))
        .isEqualTo("HRRRR-");
  }

  @Test
  void theSuggestedSkipRowsCountsAllLinesDownToTheRows() {
    String text = HEADER + "text,int,int\n\n,,pieces\n" + ROWS;
    for (String given : List.of("0", "1")) {
      assertThat(
              CsvReading.of(CsvReading.with(ReadOptions.NONE, "skip_rows", given), text)
                  .suggestions())
          .extracting(ContractEdit::value)
          .containsExactly(3L);
    }
    assertThat(fates(CsvReading.with(ReadOptions.NONE, "skip_rows", "3"), text)).isEqualTo("--RRR");
  }

  @Property(tries = 300, seed = "5")
  void surroundingsAreFoundAroundATableOfAnyLength(@ForAll long seed) {
    Random random = new Random(seed);
    int rows = 4 + random.nextInt(random.nextInt(10) == 0 ? 20_000 : 200);
    boolean hasUnits = random.nextBoolean();
    StringBuilder text = new StringBuilder("item,group,amount\n" + (hasUnits ? ",,EUR\n" : ""));
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      int amount = 11 + random.nextInt(9_000);
      sum += amount;
      text.append("item " + row + ",g" + random.nextInt(3) + "," + amount + "\n");
    }
    String footer =
        List.of(
                "",
                "Kokku,," + sum,
                "Kõik,kõik," + sum,
                "\nSource: shop,,",
                "* provisional,,",
                "\ncode,means,since\ng0,new,2020")
            .get(random.nextInt(6));
    assertThat(CsvReading.of(text + footer).rows()).as(footer).hasSize(rows);
  }

  @Test
  void ordinaryTablesAreHardlyEverDoubted() {
    List<String> words = List.of("Ann", "Bob", "Oslo", "New York", "red", "A7", "blue box", "n/a");
    Random random = new Random(6);
    List<String> doubted = new ArrayList<>();
    for (int table = 0; table < Integer.getInteger("weir.tables", 1_000); table++) {
      int[] kinds = random.ints(2 + random.nextInt(5), 0, 6).toArray();
      double blanks = random.nextInt(3) * 0.15;
      boolean hasGroups = random.nextInt(4) == 0;
      StringBuilder text =
          new StringBuilder(
              IntStream.range(0, kinds.length)
                  .mapToObj(at -> "name_" + (char) ('a' + at))
                  .collect(joining(",")));
      for (int row = 1, rows = 1 + random.nextInt(random.nextBoolean() ? 8 : 150);
          row <= rows;
          row++) {
        text.append(hasGroups && row % 3 == 0 ? "\n\n" : "\n");
        for (int at = 0; at < kinds.length; at++) {
          Object value =
              switch (kinds[at]) {
                case 0 -> row;
                case 1 -> random.nextInt(10);
                case 2 -> random.nextInt(100_000) / 100.0;
                case 3 -> "2026-03-1" + random.nextInt(10);
                default -> words.get(random.nextInt(words.size()));
              };
          text.append(at == 0 ? value : random.nextDouble() < blanks ? "," : "," + value);
        }
      }
      CsvReading reading = CsvReading.of(text.toString());
      if (!reading.reasons().isEmpty() || reading.notes().toString().contains("below")) {
        doubted.add(
            Names.cut(text.toString(), 200)
                + " "
                + reading.reasons().keySet()
                + Names.cut("" + reading.reasons().values(), 25));
      }
    }
    assertThat(doubted).hasSizeLessThan(3);
  }

  @Test
  void skipRowsIsOnlyOfferedWhereItCouldLoseARecord() {
    String units = HEADER + ",,pieces\n" + ROWS;
    assertThat(CsvReading.of(units, units).suggestions())
        .extracting(ContractEdit::disabled)
        .containsExactly(false);
    assertThat(CsvReading.of(units, HEADER + ROWS).suggestions())
        .extracting(ContractEdit::disabled)
        .containsExactly(true);
    assertThat(CsvReading.of("name,age\nAnn,old\nBob,5\nCy,6\nDi,7").suggestions())
        .extracting(ContractEdit::disabled)
        .containsExactly(true);
  }
}
