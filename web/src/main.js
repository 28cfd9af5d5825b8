// The page of a recording: unpack the take that is written into it, and put the player together.
import { Cast } from "./cast.js";
import { bindFollowMenu, bindKeys, bindTransport } from "./controls.js";
import { byId } from "./dom.js";
import { showEvents } from "./events.js";
import { Playback } from "./playback.js";
import { Player } from "./player.js";
import { bindSound } from "./sound.js";
import { openStage } from "./stage.js";
import { bindSubtitles } from "./subtitles.js";

function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

function introduce({ people }, { seconds }) {
  const who = people.length > 3 ? `${people.length} people` : people.map(({ id }) => id).join(", ") || "a scene";
  document.title = `${who} · walkon`;
  byId("canvas").setAttribute("aria-label", `3D view of ${who}, ${seconds.toFixed(1)} seconds long`);
}

async function start() {
  const stage = openStage(byId("canvas"));
  const { glb, frames, fps, floor, events, sound, subtitles, effects, extent } = JSON.parse(byId("take").textContent);
  const cast = await Cast.load(await inflate(glb), floor);
  cast.makeRoomFor(extent);
  for (const effect of effects) cast.addEffect(effect, await inflate(effect.states), fps);
  stage.floorLevel = floor;
  const playback = new Playback(frames, fps);
  byId("bar").hidden = false;
  introduce(cast, playback);
  bindTransport(playback);
  showEvents(events, playback);
  if (sound) bindSound(playback, sound);
  if (subtitles.length) bindSubtitles(playback, subtitles);
  const player = new Player(stage, cast, playback, byId("labels"));
  bindFollowMenu(player.director, cast.people);
  bindKeys(playback, player.camera);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) playback.play();
  window.walkonPlayer = player;
}

start().catch((error) => {
  byId("message").textContent = `The recording cannot be shown. ${error.message}`;
  for (const id of ["canvas", "help", "bar"]) byId(id).hidden = true;
  console.error(error);
});
