// Tells Python what the user did to the sliders and the figure. A rerun is too slow to follow a slider, so while one
// moves, its figure is fetched as a preview. When it comes to rest, a rerun makes the change real.
const SLIDER = "[data-testid=stSlider]"
const LONGEST_WAIT = 3000 // milliseconds
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))

let [component, showPreview, socket] = [null, null, null]
let [changes, told] = [0, 0] // how many changes the user has made, and how many of them a rerun was told of
let pending = { sliders: {}, point: null } // what no rerun has confirmed yet
let [isHeld, isFollowing, isTooSlow] = [false, false, false]

export function show(mounted) {
  const isBack = mounted.parentElement !== component?.parentElement
  component = mounted
  connect()
  // A slider can be moved before this script has loaded, or just as the page changes.
  if (isBack && (mounted.data.heard !== changes || document.activeElement?.closest(SLIDER))) change(), rest()
}

export function onPreview(paint) {
  showPreview = paint
}

// The step, selection and brush that the user stopped on.
export function report(point) {
  pending.point = point
  change()
  tell()
}

// Whether a rerun that had heard of this many changes is up to date. If it is, nothing is pending.
export function confirms(heard) {
  if (heard !== changes) return false
  pending = { sliders: {}, point: null }
  delete document.body.dataset.pending
  return true
}

function change() {
  document.body.dataset.pending = ++changes
}

// Streamlit sends the sliders' values with any rerun, but it takes a slider's value only on release.
function tell() {
  if (isHeld || told === changes || !component) return
  ;[told, isTooSlow] = [changes, false]
  component.setStateValue("news", { changes, point: pending.point })
}

// After the paint, which a rerun would hold up.
async function rest() {
  await nextFrame()
  if (!isFollowing) tell()
}

// One preview at a time, each of the latest positions.
async function follow() {
  isFollowing = true
  try {
    for (let asked = told; asked !== changes && told !== changes && component && showPreview && !isTooSlow; ) {
      asked = changes
      // A glimpse of unfinished work would only flicker during a drag.
      const data = await fetchPreview((glimpse) => asked === changes && asked > told && showPreview(glimpse))
      isTooSlow = !data?.figure
      if (data?.figure && asked > told) await showPreview(data)
    }
  } finally {
    isFollowing = false
    rest()
  }
}

// A socket answers several milliseconds sooner than a request would. If it fails, the rerun draws the figure.
function fetchPreview(onGlimpse) {
  if (socket.readyState !== WebSocket.OPEN) return connect()
  const asked = socket
  asked.send(JSON.stringify({ token: component.data.token, ...pending }))
  return new Promise((resolve) => {
    const timer = setTimeout(() => (resolve(null), asked.close()), LONGEST_WAIT)
    asked.onmessage = asked.onclose = (event) => {
      const data = JSON.parse(event.data ?? null)
      if (data?.glimpse) return onGlimpse(data)
      clearTimeout(timer)
      resolve(data)
    }
  })
}

function connect() {
  if (socket?.readyState <= WebSocket.OPEN) return
  socket = new WebSocket(new URL("previews", import.meta.url).href.replace("http", "ws"))
}

// The slider cancels the browser's own input events, so its value is watched instead.
new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    const position = target.getAttribute("value")
    if (!target.closest(SLIDER) || position === oldValue) continue
    pending.sliders[target.closest("[class*=st-key-]").className.match(/st-key-(\S+)/)[1]] = Number(position)
    change()
    if (!isFollowing) follow()
  }
}).observe(document.body, { subtree: true, attributeFilter: ["value"], attributeOldValue: true })

const listen = (types, listener) => types.forEach((type) => document.addEventListener(type, listener, true))
listen(["pointerdown", "keydown"], ({ target }) => (isHeld = Boolean(target.closest?.(SLIDER))))
listen(["pointerup", "pointercancel", "keyup"], () => isHeld && ((isHeld = false), rest()))
listen(["focusout"], tell) // whatever the user turns to next must find the slider's new value
