#version 330
uniform sampler2D picture;
uniform sampler2DShadow shadows;
in vec2 texel;
in vec3 ambient, direct;
in vec4 from_lamp;
out vec4 pixel;

void main() {
    float lit = texture(shadows, from_lamp.xyz / from_lamp.w * 0.5 + vec3(0.5, 0.5, 0.4998));
    lit = max(abs(from_lamp.x), abs(from_lamp.y)) > from_lamp.w ? 1.0 : lit;
    pixel = vec4(texture(picture, texel).rgb * (ambient + direct * (0.3 + 0.7 * lit)), 1);
}
