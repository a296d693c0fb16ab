@import dev.weir.core.Plural
@import dev.weir.core.result.TableStatus
@import java.util.List
@param List<TableStatus> tables
<div class="card">
<table class="overview" aria-labelledby="overview">
<thead><tr><th scope="col">Table</th><th scope="col">Condition</th><th scope="col" class="number">Rows</th><th scope="col" class="number">Quarantined</th><th scope="col" class="number">Last release</th><th scope="col">Owner</th></tr></thead>
@for(var table : tables)
  <tbody>
  <tr>
    <th scope="row">@template.link(table.table())@template.inputs(table.inputs())</th>
    <td>@template.badge(Badge.of(table.condition()))</td>
    <td class="number" data-label="Rows">${Plural.number(table.rows())}</td>
    <td class="number" data-label="Quarantined">${Plural.number(table.quarantined())}</td>
    <td class="number" data-label="Last release">@if(table.release() == null)–@else${table.release()}@endif</td>
    <td data-label="Owner">@if(table.owner() == null)–@else${Display.prose(table.owner())}@endif</td>
  </tr>
  @if(!table.reason().isEmpty() || !table.nextStep().isEmpty())
    <tr><td colspan="6">@template.advice(Badge.of(table.condition()), table.reason(), table.nextStep())</td></tr>
  @endif
  </tbody>
@endfor
</table>
</div>
