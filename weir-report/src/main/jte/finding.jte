@param RunView view
@param RunView.Finding finding
!{var check = finding.check();}
!{var outcome = finding.outcome();}
!{var badge = Badge.of(check.status(), outcome.state());}
<article class="card finding ${badge.style()}" data-item="${badge.style()}">
<div class="title"><h3>${DisplayText.prose(check.name())}</h3>@template.badge(badge)@if(finding.owner() != null)<span class="aside">Owner: ${DisplayText.prose(finding.owner())}</span>@endif</div>
@if(!view.isCheck())<p class="muted">@template.link(view.site, outcome.table())@if(outcome.delivery() != null), delivery ${outcome.delivery()}@endif@if(outcome.path() != null) · <span class="path">${DisplayText.prose(outcome.path())}</span>@endif</p>@endif
<div class="beside">
@template.statement(check.addressed(view.site.weir()::address))
@if(finding.trend().isPresent())@template.chart(finding.trend().get(), "small")@endif
</div>
@if(!check.samples().isEmpty())@template.samples(check.samples(), check.status().blocks() || view.isCheck())@endif
@if(!check.groups().isEmpty())@template.groups(check.groups(), check.status().blocks())@endif
@for(String why : check.whyHidden())<p class="muted">${DisplayText.prose(why)}</p>@endfor
@if(finding.command() != null)@template.command("All rows", finding.command())@endif
</article>
