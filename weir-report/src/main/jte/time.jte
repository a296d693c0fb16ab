@param String iso
<time datetime="${iso}">${DisplayText.time(iso)}</time>