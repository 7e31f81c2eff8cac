== shapes
<rect x="10" y="10" width="90" height="60" rx="12" fill="tomato"/><circle cx="70%" cy="30%" r="15%" fill="teal" stroke="navy" stroke-width="6"/>
<path d="M20 180a40 40 0 0180 0Q150 60 200 180t60 0z" fill="gold" stroke="#333" stroke-width="4" stroke-dasharray="14 5"/>
== colours
<rect width="80" height="200" fill="rgb(200 20 90 / 50%)"/><rect x="80" width="80" height="200" fill="hsl(200deg 60% 40%)"/>
<rect x="160" width="70" height="200" fill="oklch(60% 0.12 140)"/><rect x="230" width="70" height="200" fill="RebeccaPurple"/>
== selectors
<style>g > rect:nth-child(2n) {fill: teal} .a:not(.b) {fill: tomato !important} [data-k=v] {fill: gold} @media print {rect {fill: black}}</style>
<g fill="navy"><rect width="70" height="90"/><rect x="70" width="70" height="90"/><rect x="140" width="70" height="90" class="a" style="fill:pink"/></g><rect y="100" width="90" height="90" data-k="v"/>
== variables
<style>:root {--sky: #48c} .dot {fill: var(--ink, gold)}</style><defs><circle id="d" class="dot" r="40"/></defs>
<rect width="300" height="90" fill="var(--sky)"/><use href="#d" x="60" y="130"/><use href="#d" x="200" y="130" style="--ink: crimson"/>
== css transforms and geometry
<rect style="x:20px;y:20px;width:90px;height:50px;transform:translate(20px,10px) rotate(.05turn)" fill="teal"/>
<g style="transform-box:fill-box;transform-origin:center;transform:rotate(30deg)"><rect x="170" y="80" width="90" height="60" fill="tomato"/></g>
<rect width="60" height="40" transform="scale(.5)" transform-origin="center" fill="navy"/>
== gradients
<linearGradient id="a"><stop stop-color="navy"/><stop offset=".6" stop-color="gold" stop-opacity=".5"/></linearGradient>
<radialGradient id="b" xlink:href="#a" fx=".3" r=".3" spreadMethod="reflect"/><rect width="150" height="200" fill="url('#a')"/><rect x="150" width="150" height="200" fill="url(#b)"/>
== patterns
<pattern id="p" width="30" height="30" patternUnits="userSpaceOnUse" patternTransform="rotate(20)"><circle cx="15" cy="15" r="9" fill="#ca8"/></pattern><rect width="300" height="200" fill="url(#p)"/>
== masks and clips
<linearGradient id="a"><stop stop-color="white"/><stop offset="1"/></linearGradient><mask id="m"><rect width="300" height="200" fill="url(#a)"/></mask>
<clipPath id="c"><circle cx="150" cy="100" r="90"/></clipPath><rect width="300" height="200" fill="crimson" mask="url(#m)" clip-path="url(#c)"/>
== symbols and markers
<symbol id="s" viewBox="0 0 10 10"><circle cx="5" cy="5" r="5"/></symbol><use href="#s" width="80" height="80" fill="teal"/>
<marker id="m" refX="1.5" refY="1.5" orient="auto"><path d="M0 0 3 1.5 0 3z" fill="red"/></marker><path d="M100 40 200 150 260 60" fill="none" stroke="navy" stroke-width="8" style="marker:url(#m)"/>
== blending
<rect width="150" height="200" fill="gold"/><circle cx="150" cy="60" r="55" fill="teal" style="mix-blend-mode:difference"/><circle cx="150" cy="150" r="45" fill="crimson" style="mix-blend-mode:screen"/>
== blur and shadow
<filter id="f"><feDropShadow dx="8" dy="8" stdDeviation="4"/></filter><rect x="20" y="30" width="120" height="120" fill="gold" filter="url(#f)"/><circle cx="220" cy="100" r="50" fill="teal" style="filter:blur(6px) hue-rotate(40deg)"/>
== grain
<filter id="f" x="0" y="0" width="1" height="1"><feTurbulence type="fractalNoise" baseFrequency=".8" numOctaves="2" seed="4"/><feColorMatrix type="saturate" values="0"/></filter><rect width="300" height="200" fill="#654"/><rect width="300" height="200" filter="url(#f)" opacity=".6"/>
== displacement
<filter id="f"><feTurbulence type="fractalNoise" baseFrequency=".03" numOctaves="2"/><feDisplacementMap in="SourceGraphic" scale="25" xChannelSelector="R" yChannelSelector="G"/></filter><rect x="50" y="40" width="200" height="120" fill="#69a" filter="url(#f)"/>
== displacement the other way
<filter id="f"><feTurbulence type="fractalNoise" baseFrequency=".03" result="n"/><feDisplacementMap in="SourceGraphic" in2="n" scale="-25" xChannelSelector="R" yChannelSelector="G"/></filter><rect x="50" y="40" width="200" height="120" fill="#69a" filter="url(#f)"/>
== displacement of a shape far larger than the page
<filter id="f" x="-50%" y="-50%" width="200%" height="200%"><feTurbulence type="fractalNoise" baseFrequency=".03"/><feDisplacementMap in="SourceGraphic" scale="25" xChannelSelector="R" yChannelSelector="G"/></filter><rect x="-900" y="90" width="2000" height="620" fill="#69a" filter="url(#f)"/>
== lighting
<filter id="f"><feTurbulence type="fractalNoise" baseFrequency=".05" numOctaves="3"/><feDiffuseLighting surfaceScale="2"><feDistantLight azimuth="45" elevation="60"/></feDiffuseLighting><feComposite operator="arithmetic" k1="1" in2="SourceGraphic"/></filter><rect width="300" height="200" fill="#c96" filter="url(#f)"/>
== turned streaks
<filter id="f" x="0" y="0" width="1" height="1"><feTurbulence type="fractalNoise" baseFrequency=".004 .08"/></filter><rect x="90" y="50" width="130" height="90" filter="url(#f)" transform="rotate(30 150 100)"/>
== turned and mirrored shadows
<filter id="f" x="-1" y="-1" width="3" height="3"><feDropShadow dx="14" dy="6" stdDeviation="2"/></filter><g fill="tomato" fill-opacity=".8"><rect id="a" x="20" y="20" width="50" height="40" filter="url(#f)"/>
<g transform="translate(300)scale(-1 1)" fill="teal"><use href="#a" y="20"/></g><use href="#a" transform="rotate(90 60 110)skewX(20)"/></g>
== turned copies of a rough symbol
<filter id="f" filterUnits="userSpaceOnUse" x="-10" y="-10" width="60" height="60"><feGaussianBlur stdDeviation="4 0"/></filter><symbol id="s" viewBox="0 0 40 40"><circle cx="20" cy="20" r="11" filter="url(#f)"/></symbol>
<rect y="90" width="300" height="20" fill="gold"/><use href="#s" width="150" height="150" fill="navy"/><use href="#s" x="150" y="20" width="150" height="150" fill="teal" transform="rotate(50 225 95)" style="mix-blend-mode:multiply"/>
== a turned filter inside another
<filter id="f" x="-1" y="-1" width="3" height="3"><feOffset dx="20"/></filter><g filter="url(#f)" transform="rotate(40 150 100)"><rect x="100" y="60" width="50" height="30" fill="navy"/><circle cx="150" cy="120" r="20" fill="teal" filter="url(#f)" transform="rotate(70 150 120)"/></g>
== units of CSS
<circle cx="4rem" cy="3rem" r="2rem"/><rect x="30vw" y="10vh" width="20vmin" height="40Q" style="fill:teal;stroke:red;stroke-width:6PX"/><rect x="1e1" y="1.2e2" width="5e1px" height="2em" font-size="1.5rem"/>
== lists of filters
<filter id="b"><feGaussianBlur stdDeviation="4"/></filter><filter id="o"><feOffset dx="8"/></filter><rect x="20" y="20" width="100" height="60" fill="red" style="filter:url('#b') url('#o')"/>
<rect x="160" y="20" width="100" height="60" fill="gold" style="filter:drop-shadow(.5rem 6px 3px rgb(0 0 0 / 60%)) hue-rotate(90deg) saturate(50%)"/>
== a filter that is missing
<circle cx="60" cy="60" r="40" fill="navy" filter="url(#glow)"/>
