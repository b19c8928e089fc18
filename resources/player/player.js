"use strict";
// Plays the pictures that linkviz painted. draw/export/player.py says what reels and stops are.

const MOVE = 650; // ms from one stop to the next
const STEP = 1500; // ms that playing gives a stop
const LONGEST_PLAY = 30000; // ms; a longer run is played faster
const SWIPE = 50, MARGIN = 12; // px
const NARROW = matchMedia("(max-width: 700px) and (orientation: portrait)"); // as in player.css

const $ = (id) => document.getElementById(id);
let reels, drawings, pieces, inks;
let scene = 0, stop = 0;
let moving = 0, playing = 0; // the animation's frame request, and the timer

const stops = () => reels[scene].stops;
const isAtEnd = () => stop === stops().length - 1;

async function unpack() {
  const bytes = Uint8Array.from(atob($("content").textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// The part of a view that is used at some stop of the run, so that it stays put from step to step.
function inked(place, width) {
  const numbers = stops().map(({ pictures }) => pictures.at(-1)[place]);
  const boxes = numbers.filter((n) => inks[n] && drawings[n][0] === width).map((n) => inks[n]);
  const [left, top] = [0, 1].map((side) => Math.min(...boxes.map((box) => box[side])) - MARGIN);
  const [right, bottom] = [2, 3].map((side) => Math.max(...boxes.map((box) => box[side])) + MARGIN);
  return boxes.length && `${left} ${top} ${right - left} ${bottom - top}`;
}

function draw(picture) {
  const views = $("picture");
  while (views.children.length > picture.length) views.lastChild.remove();
  picture.forEach((number, place) => {
    const svg = views.children[place]
      ?? views.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    if (svg.dataset.drawing === String(number)) return;
    const [width, height, parts] = drawings[number];
    svg.dataset.drawing = number;
    svg.style.setProperty("--width", width);
    svg.setAttribute("viewBox", (NARROW.matches && inked(place, width)) || `0 0 ${width} ${height}`);
    svg.innerHTML = parts.map((part) => pieces[part]).join("");
  });
}

function animate(pictures, duration) {
  cancelAnimationFrame(moving);
  const start = performance.now();
  const isStill = !duration || matchMedia("(prefers-reduced-motion)").matches;
  (function frame() {
    const share = isStill ? 1 : (performance.now() - start) / duration;
    draw(pictures[Math.min(Math.floor(share * pictures.length), pictures.length - 1)]);
    if (share < 1) moving = requestAnimationFrame(frame);
  })();
}

function goToStop(wanted, duration = 0) {
  const before = stop;
  stop = Math.max(0, Math.min(wanted, stops().length - 1));
  const { pictures, sentence, label, has_caption } = stops()[stop];
  const undone = stop < before && duration ? stops()[before].pictures.slice(0, -1).reverse() : null;
  animate(undone ? [...undone, pictures.at(-1)] : pictures, duration);
  $("caption").classList.toggle("elsewhere", !has_caption);
  $("sentence").textContent = stop === reels[scene].opening && reels[scene].caption ? "" : sentence;
  $("label").textContent = label;
  $("slider").value = stop;
  $("back").disabled = stop === 0;
  $("forward").disabled = isAtEnd();
}

function goToScene(wanted) {
  if (!reels[wanted]) return;
  pause();
  scene = wanted;
  const { title, caption, opening, is_words } = reels[scene];
  document.body.classList.toggle("words", is_words);
  $("title").innerHTML = $("heading").innerHTML = title;
  $("caption").innerHTML = caption;
  $("scene").value = scene;
  $("previous").disabled = scene === 0;
  $("next").disabled = scene === reels.length - 1;
  $("run").hidden = stops().length < 2;
  $("slider").max = stops().length - 1;
  $("picture").replaceChildren();
  goToStop(opening);
  if (reels.length > 1) history.replaceState(null, "", `#${scene + 1}`);
}

// Past either end of the run, a step turns the page.
function step(by) {
  pause();
  if (stops()[stop + by]) goToStop(stop + by, MOVE);
  else goToScene(scene + by);
}

function jump(to) {
  pause();
  goToStop(to);
}

function pause() {
  clearInterval(playing);
  playing = 0;
  $("play").setAttribute("aria-pressed", false);
}

function togglePlay() {
  if (playing || stops().length < 2) return pause();
  const interval = Math.min(STEP, LONGEST_PLAY / stops().length);
  const playOn = () => {
    goToStop(stop + 1, Math.min(MOVE, interval));
    if (isAtEnd()) pause();
  };
  playing = setInterval(playOn, interval);
  $("play").setAttribute("aria-pressed", true);
  if (isAtEnd()) goToStop(0);
  else playOn();
}

const KEYS = {
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  PageDown: () => goToScene(scene + 1),
  PageUp: () => goToScene(scene - 1),
  Home: () => jump(0),
  End: () => jump(Infinity),
  " ": togglePlay,
};

function listen() {
  $("previous").onclick = KEYS.PageUp;
  $("next").onclick = KEYS.PageDown;
  $("back").onclick = KEYS.ArrowLeft;
  $("forward").onclick = KEYS.ArrowRight;
  $("play").onclick = togglePlay;
  $("slider").oninput = () => jump(Number($("slider").value));
  $("scene").onchange = () => goToScene(Number($("scene").value));
  $("picture").onclick = ({ target }) => {
    if (target.parentNode === $("picture")) target.classList.toggle("enlarged");
  };
  NARROW.onchange = () => {
    $("picture").replaceChildren();
    goToStop(stop);
  };
  addEventListener("hashchange", () => goToScene(location.hash.slice(1) - 1));
  addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });

  // Once the reader has zoomed in, a finger moves the view instead.
  const isZoomed = () => visualViewport.scale > 1.05;
  visualViewport.onresize = () => document.body.classList.toggle("zoomed", isZoomed());
  const main = document.querySelector("main");
  let start = null;
  main.onpointerdown = (event) => {
    start = event.pointerType === "touch" && event.isPrimary && !isZoomed() ? event : null;
  };
  main.onpointerup = (event) => {
    const across = start ? event.clientX - start.clientX : 0;
    if (Math.abs(across) > SWIPE) goToScene(scene - Math.sign(across));
  };
}

unpack().then((content) => {
  ({ reels, drawings, pieces, inks } = content);
  reels.forEach((_, number) => $("scene").add(new Option(`${number + 1} / ${reels.length}`, number)));
  $("scenes").hidden = reels.length < 2 && !reels[0].title;
  listen();
  const asked = location.hash.slice(1) - 1;
  goToScene(reels[asked] ? asked : 0);
});
