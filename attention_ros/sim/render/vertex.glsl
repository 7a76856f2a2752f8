#version 330
uniform mat4 to_clip, to_world, to_lamp;
uniform mat3 normal_to_world;
uniform vec3 tint, lamp, eye;
in vec3 position, normal, colour;
in vec2 uv;
out vec2 texel;
out vec3 ambient, direct;
out vec4 from_lamp;

void main() {
    vec4 world = to_world * vec4(position, 1);
    vec3 n = normalize(normal_to_world * normal + 1e-6);
    vec3 to_eye = normalize(eye - world.xyz);
    n *= dot(n, to_eye) < -0.3 ? -1.0 : 1.0;
    vec3 base = colour * tint;
    ambient = base * (0.52 + 0.05 * n.z + 0.05 * n.x + 0.18 * abs(dot(n, to_eye)));
    direct = base * 0.38 * max(dot(n, normalize(lamp - world.xyz)), 0.0);
    texel = uv;
    from_lamp = to_lamp * (world + vec4(0.02 * n, 0));
    gl_Position = to_clip * world;
}
