// Preloaded into a program, it plugs in one of SDL's virtual gamepads, and moves that as the lines of standard input
// say: a control by SDL's name, and an amount.
#include <SDL3/SDL.h>
#include <dlfcn.h>
#include <poll.h>
#include <unistd.h>

#include <sstream>
#include <string>

namespace {

SDL_Joystick* plug_in() {
  SDL_VirtualJoystickDesc description;
  SDL_INIT_INTERFACE(&description);
  description.type = SDL_JOYSTICK_TYPE_GAMEPAD;
  description.naxes = SDL_GAMEPAD_AXIS_COUNT;
  description.nbuttons = SDL_GAMEPAD_BUTTON_DPAD_RIGHT + 1;
  return SDL_OpenJoystick(SDL_AttachVirtualJoystick(&description));
}

void obey_a_line(SDL_Joystick* gamepad) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  std::string line;
  for (char next = 0; poll(&input, 1, 0) > 0 && read(STDIN_FILENO, &next, 1) == 1 && next != '\n';) line += next;
  std::string control;
  double amount = 0;
  if (!(std::istringstream(line) >> control >> amount)) return;
  const SDL_GamepadAxis axis = SDL_GetGamepadAxisFromString(control.c_str());
  // A trigger rests at the bottom of its range.
  if (axis >= SDL_GAMEPAD_AXIS_LEFT_TRIGGER) amount = 2 * amount - 1;
  axis == SDL_GAMEPAD_AXIS_INVALID
      ? SDL_SetJoystickVirtualButton(gamepad, SDL_GetGamepadButtonFromString(control.c_str()), amount > 0)
      : SDL_SetJoystickVirtualAxis(gamepad, axis, static_cast<Sint16>(amount * SDL_JOYSTICK_AXIS_MAX));
  SDL_UpdateJoysticks();
}

}  // namespace

bool SDL_PollEvent(SDL_Event* event) {
  static const auto real = reinterpret_cast<bool (*)(SDL_Event*)>(dlsym(RTLD_NEXT, "SDL_PollEvent"));
  static SDL_Joystick* const gamepad = plug_in();
  if (real(event)) return true;
  obey_a_line(gamepad);
  return false;
}
