elsewhere:
  ./benchmark: 'not run: a benchmark'
  .ci/streams benchmark: 'not run: a benchmark'
  testing/bench/: 'not run: a benchmark'
  -Dtest=ForecastTest: weir-core/src/test/java/dev/weir/core/history/ForecastTest.java
  mvn package: .ci/run
