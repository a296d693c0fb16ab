@param Badge badge
<span class="badge ${badge.style()}">${badge.label()}</span>
