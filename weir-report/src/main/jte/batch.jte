@import dev.weir.core.Plural
@import dev.weir.core.result.Outcome
@import dev.weir.core.result.Status
@param RunView view
@param Outcome outcome
!{var badge = view.isCheck() ? view.badge() : Badge.of(outcome);}
!{var passed = RunView.checksOf(outcome).filter(check -> check.status() == Status.PASSED).toList();}
<li data-item="batch">
<div class="title"><h3>@template.link(view.site, outcome.table())</h3>@template.badge(badge)<span class="path">@if(outcome.delivery() != null)#${outcome.delivery()} @endif${outcome.path() == null ? "" : DisplayText.prose(outcome.path())}</span><span class="aside">@template.accounting(outcome, view.isCheck())</span></div>
@if(!OutcomeWording.reason(outcome).isEmpty())<p class="muted">${DisplayText.prose(OutcomeWording.reason(outcome))}</p>@endif
@if(view.isDetailed(outcome))
@if(!outcome.verdict().notes().isEmpty())<p class="muted">Read with: ${DisplayText.prose(String.join("; ", outcome.verdict().notes()))}</p>@endif
@if(!passed.isEmpty())
<details class="passed good" open="${view.isCheck()}"><summary>${Plural.of(passed.size(), "check")} passed</summary><ul>
@for(var check : passed)<li>${DisplayText.prose(check.rule())} <small>${DisplayText.prose(check.finding())}</small></li>@endfor
</ul></details>
@endif
@elseif(!passed.isEmpty())<p class="muted">${Plural.of(passed.size(), "check")} passed</p>
@endif
</li>
