@param RuleView rule
!{var badge = Badge.of(rule.last().status(), rule.state());}
<article class="card finding ${badge.style()}" data-item>
<div class="title"><h3>${DisplayText.prose(rule.last().name())}</h3>@template.badge(badge)@if(rule.last().version() != null)<span class="aside">version ${rule.last().version()}</span>@endif</div>
<div class="beside">
@template.statement(rule.last())
@if(rule.trend().isPresent())@template.chart(rule.trend().get(), "small")@endif
</div>
@if(!rule.groups().isEmpty())
!{var columns = DisplayText.columns(rule.groups(), RuleView.Group::key);}
<div class="data grid" tabindex="0" role="group" aria-label="By group and over time"><table>
<thead><tr>@for(var column : columns)<th scope="col">${DisplayText.value(column)}</th>@endfor@for(int at = 0; at < rule.batches().size(); at++)<th scope="col" class="number${rule.changesAt(at) ? " marked" : ""}" title="${BarChart.name(rule.batches().get(at))}">${DisplayText.shortDay(rule.batches().get(at).day())}</th>@endfor</tr></thead>
<tbody>
@for(var group : rule.groups())
<tr>@template.cells(columns, group.key())@for(int at = 0; at < group.cells().size(); at++)<td class="number ${group.cells().get(at).tone().style()}${rule.changesAt(at) ? " marked" : ""}">${group.cells().get(at).text()}</td>@endfor</tr>
@endfor
</tbody>
</table></div>
@template.more(rule.moreGroups(), "group")
@endif
</article>
