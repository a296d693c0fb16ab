package dev.weir.entities.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  private static EncodedColumn column(String name, String... values) {
    return EncodedColumn.of(name, values.length, i -> values[i]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          GIVEN_NAME|Юрий;Yuriy;IURII;Jurij;Yury
          GIVEN_NAME|Наталья;Natalia;Natalya;Natal'ja;Наталия
          GIVEN_NAME|Фёдор;Федор;Fyodor;Fedor
          GIVEN_NAME|Алексей;Alexey;Aleksei
          FAMILY_NAME|Щербаков;Shcherbakov;Scherbakov;Щeрбaкoв
          FAMILY_NAME|Кузнецов;Kuznetsov;Kuznetcov;Kuznecov
          FAMILY_NAME|Müller;MULLER
          FULL_NAME|Smith, John;Mr. John  Smith
          BIRTH_DATE|1985-03-07;07.03.1985;7 марта 1985 г.;Mar 7, 1985;19850307;07.03.85;1985-03-07T00:00:00
          BIRTH_DATE|12/31/1985;31.12.1985
          PHONE|+7 (916) 123-45-67;89161234567;79161234567.0;7.9161234567E10;916 123 45 67 доб. 12
          EMAIL|Ann.Lee+shop@gmail.com;annlee@googlemail.com;Ann <annlee@gmail.com>
          EMAIL|+7 (916) 123-45-67;89161234567
          IDENTIFIER|0274 062 111;274062111
          COMPANY|ООО «Ромашка»;Ромашка, общество с ограниченной ответственностью;Romashka LLC;OOO Romashka
          ADDRESS|г. Москва, ул. Ленина, д.5, кв.12;Moscow, Lenina 5-12
          LABEL|https://www.example.com/;WWW.example.com;example.com
          ADDRESS|12 North Main Street;12 N. Main St
          """)
  void spellingsBecomeOneValue(ValueKind kind, String spellings) {
    EncodedColumn normalised =
        ValueNormaliser.normalise(column("x", spellings.split(";", -1)), kind);
    assertThat(normalised.values()).hasSize(1);
    assertThat(normalised.codes()).containsOnly(0);
  }

  @ParameterizedTest
  @CsvSource({
    "PHONE,+7 (000) 000-00-00",
    "PHONE,1234567890",
    "EMAIL,noemail@shop.ru",
    "BIRTH_DATE,01.01.1900",
    "IDENTIFIER,000000000000",
    "FAMILY_NAME,Не указано",
    "ADDRESS,-",
    "COMPANY,N/A"
  })
  void placeholdersAreMissing(ValueKind kind, String value) {
    assertThat(ValueNormaliser.normalise(column("x", value), kind).values()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Иванов Пётр Ильич,petr ilikh ivanov",
    "Пётр Ильич Иванов,petr ilikh ivanov",
    "Иванов П.И.,p i ivanov",
    "Иванов ПИ,p i ivanov",
    "П. И. Иванов,p i ivanov",
    "Абрамович Роман Аркадьевич,roman arkadevikh abramovikh",
    "Роман Аркадьевич Абрамович,roman arkadevikh abramovikh",
    "Petrov Rinat,rinat  petrov",
    "Walter B. Grant,valter b grant"
  })
  void nameInOneFieldIsTakenApart(String whole, String parts) {
    PersonName name = PersonName.of("", "", "", PersonName.words(whole));
    assertThat(name.given() + " " + name.middle() + " " + name.family()).isEqualTo(parts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c|EMAIL|a@example.com;b@example.org
          c|PHONE|+7 916 123-45-67;(202) 555-0101
          c|PHONE|9161234567;9037654321
          c|EMAIL|a@example.com;+7 916 123-45-67;89031234567
          c|FULL_NAME|Ким О.П.;Я. Белых
          c|LABEL|ООО;АО
          Имя|FULL_NAME|Ким Олег;Щукин И.
          Фамилия, имя, отчество|FULL_NAME|Ким Олег Ильич
          Фамилия И.О.|FULL_NAME|Ким О.И.
          ModelNo|IDENTIFIER|VW246H;MDRAS30G
          c|PHONE|84951234567;78121234567
          c|LABEL|https://www.example.com/en/about;http://example.org/shop
          c|FULL_NAME|Иванов Пётр Ильич;Anna Petrova
          c|FAMILY_NAME|Иванов;Petrova
          c|COMPANY|ООО Вектор;Acme Ltd
          c|ADDRESS|ул. Мира, 5;12 Main St
          c|IDENTIFIER|7701234560;7701234560;5009876541
          c|IGNORE|1;2;3
          ДатаРождения|BIRTH_DATE|01.02.1990
          email_verified|LABEL|yes;no
          """)
  void columnIsRecognised(String name, ValueKind kind, String values) {
    assertThat(ValueKindDetector.kinds(List.of(column(name, values.split(";", -1))), Map.of()))
        .containsEntry(name, kind);
  }

  @Test
  void neighboursDecideWhoseNameAColumnHolds() {
    EncodedColumn company = column("name", "ООО Вектор", "Acme Ltd");
    EncodedColumn contact = column("contact", "Иванов Пётр Ильич", "Anna Petrova");
    assertThat(ValueKindDetector.kinds(List.of(company, contact), Map.of()).values())
        .containsExactly(ValueKind.COMPANY, ValueKind.LABEL);
    assertThat(ValueKindDetector.kinds(List.of(contact, company), Map.of()).values())
        .containsExactly(ValueKind.FULL_NAME, ValueKind.COMPANY);
    EncodedColumn inn = column("inn", "7701234560", "5009876541");
    assertThat(ValueKindDetector.kinds(List.of(contact, company, inn), Map.of()).values())
        .containsExactly(ValueKind.LABEL, ValueKind.COMPANY, ValueKind.IDENTIFIER);
    assertThat(
            ValueKindDetector.kinds(
                List.of(column("name", "Wei Zhang"), column("dob", "1990-01-02")), Map.of()))
        .containsEntry("name", ValueKind.FULL_NAME);
  }

  @Test
  void managersNameIsNotTheCustomers() {
    EncodedColumn manager = column("ФИО менеджера", "Орлова Анна", "Орлова Анна", "Орлова Анна");
    EncodedColumn customer = column("ФИО", "Ким Олег", "Щукин Илья", "Белых Яна");
    EncodedColumn inLatin = column("fio", "Oleg Kim", "Ilya Shchukin", "Yana Belykh");
    assertThat(ValueKindDetector.kinds(List.of(manager, customer, inLatin), Map.of()).values())
        .containsExactly(ValueKind.LABEL, ValueKind.FULL_NAME, ValueKind.FULL_NAME);
  }

  private static List<MatchField> attributes(EncodedColumn... columns) {
    EncodedColumn sources = EncodedColumn.of("source", columns[0].size(), record -> "a");
    return MatchFieldBuilder.of(new NormalisedColumns(List.of(columns), Map.of(), sources));
  }

  @Test
  void givenNameAndPatronymicMayShareAColumn() {
    assertThat(attributes(column("Фамилия", "Ким"), column("Имя Отчество", "Олег Петрович")))
        .extracting(attribute -> attribute.column().get(0))
        .containsExactly("kim", "oleg", "petrovikh");
  }

  @Test
  void fullAndShortCompanyNamesAreOneAndComeBeforeTheBank() {
    assertThat(
            attributes(
                column("Банк", "ПАО Банк", "ПАО Банк", "ПАО Банк"),
                column("Полное", "Акционерное общество Вектор", "Акционерное общество Щит", ""),
                column("Краткое", "АО Вектор", "АО Щит", "ООО Орион")))
        .extracting(attribute -> attribute.column().name())
        .containsExactly("Краткое + Полное", "Банк");
  }

  @Test
  void numberThatRelativesShareIsNoProof() {
    EncodedColumn numbers = EncodedColumn.of("tax id", 40, i -> "7701" + (583_920 + i / 2 * 37));
    assertThat(
            attributes(
                EncodedColumn.of("first name", 40, i -> i % 2 == 0 ? "Ann" : "Bob"), numbers))
        .extracting(MatchField::kind)
        .containsExactly(ValueKind.GIVEN_NAME, ValueKind.CODE);
    assertThat(
            attributes(EncodedColumn.of("first name", 40, i -> i % 4 < 2 ? "Ann" : "Bob"), numbers))
        .extracting(MatchField::kind)
        .containsExactly(ValueKind.GIVEN_NAME, ValueKind.IDENTIFIER);
  }

  @Property(tries = 300, seed = "1")
  void anyTextCanBeRecognisedAndNormalised(@ForAll("texts") String text, @ForAll ValueKind kind) {
    NormalisedColumns values =
        new NormalisedColumns(
            List.of(column("chosen", text), column("name", text)),
            Map.of("chosen", kind),
            column("source", "a"));
    assertThat(MatchFieldBuilder.of(values))
        .allSatisfy(attribute -> assertThat(attribute.column().get(0)).isNotBlank());
    assertThat(DateNormaliser.moments(new String[] {text})[0]).isNotNaN();
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.oneOf(
        Arbitraries.strings().ofMaxLength(30),
        Arbitraries.strings().withChars("0129 .,:/@+-&#;Eаиовnaё٣").ofMaxLength(20));
  }
}
